// Reads the processor's counter and CLOCK_MONOTONIC together. Two such moments give its rate.
#ifndef CALLPROF_MOMENT_H
#define CALLPROF_MOMENT_H

#include <time.h>

#include "preload/shared/processor.h"
#include "preload/shared/record_layout.h"

static inline uint64_t timespec_ns(struct timespec time) {
    return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

// Keeps the tightest of a few tries, as any one of them may be interrupted.
static inline struct record_moment moment_read(int (*read_clock)(clockid_t, struct timespec *)) {
    struct record_moment best = {0};
    uint64_t best_spread = UINT64_MAX;
    for (int attempt = 0; attempt < 3; attempt++) {
        struct timespec time = {0};
        uint64_t before = processor_counter();
        read_clock(CLOCK_MONOTONIC, &time);
        uint64_t spread = processor_counter() - before;
        if (spread > best_spread) continue;
        best_spread = spread;
        best = (struct record_moment){.counter = before + spread / 2, .ns = timespec_ns(time)};
    }
    return best;
}

#endif
