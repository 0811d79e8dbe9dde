// Uses all of callprof.h, in the common ground of C99 and C++11, and prints what it was told.
#include "callprof.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static int load(int early) {
    CALLPROF_TIMED;
    if (early) return 1;
    // clang-format off
    CALLPROF_PHASE("parse"); CALLPROF_PHASE("check");
    // clang-format on
    return 0;
}

int main(void) {
    char flat[64] = "untouched";
    char timers[16] = "untouched";
    errno = EDOM;
    callprof_stopwatch *stopwatch = callprof_stopwatch_new();
    callprof_section_begin("episode_%d", 3);
    callprof_disable();
    callprof_phase_begin("setup");
    callprof_enable();
    load(1);
    load(0);
    callprof_phase_end();
    callprof_section_end();

    callprof_stopwatch_bind(stopwatch);
    callprof_phase_record("queue", 1.5);
    size_t length = callprof_stopwatch_format(stopwatch, CALLPROF_FLAT, flat, sizeof flat);
    double total = callprof_stopwatch_total(callprof_stopwatch_current());
    callprof_stopwatch_reset(stopwatch);
    callprof_stopwatch_free(stopwatch);
    size_t timers_length = callprof_timers_format(timers, sizeof timers);
    if (errno != EDOM) return 1;
    printf("[%s] %zu %g [%s] %d\n", flat, length, total, timers, timers_length > strlen(timers));
    return 0;
}
