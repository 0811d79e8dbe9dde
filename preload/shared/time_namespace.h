// A time namespace shifts CLOCK_MONOTONIC, so moments from two processes need not be comparable.
#ifndef CALLPROF_TIME_NAMESPACE_H
#define CALLPROF_TIME_NAMESPACE_H

#include <stdbool.h>
#include <stdint.h>

#define TIME_OFFSETS_FILE "/proc/self/timens_offsets"

// Takes the next number from `*text`, passing over what leads up to it.
static inline int64_t time_offsets_number(const char **text) {
    const char *next = *text;
    bool negative = false;
    for (; *next && (*next < '0' || *next > '9'); next++) negative = *next == '-';
    int64_t number = 0;
    for (; *next >= '0' && *next <= '9'; next++) number = number * 10 + (*next - '0');
    *text = next;
    return negative ? -number : number;
}

// That file begins `monotonic SECONDS NANOSECONDS`. An empty text gives 0.
static inline int64_t time_offsets_monotonic_ns(const char *text) {
    int64_t seconds = time_offsets_number(&text);
    return seconds * 1000000000 + time_offsets_number(&text);
}

#endif
