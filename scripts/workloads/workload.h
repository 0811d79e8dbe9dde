// What the workloads share: a clock, numeric arguments and repeatable random numbers. None of it
// is instrumented, so profiles show the workload alone.
#ifndef CALLPROF_WORKLOAD_H
#define CALLPROF_WORKLOAD_H

#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#define UNPROFILED static inline __attribute__((no_instrument_function))

UNPROFILED double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

UNPROFILED long argument_or(int argc, char **argv, int position, long fallback) {
    return position < argc ? strtol(argv[position], NULL, 10) : fallback;
}

UNPROFILED uint32_t next_random(uint32_t *state) {
    *state = *state * 1664525U + 1013904223U;
    return *state;
}

#endif
