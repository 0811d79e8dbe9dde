// Goes through empty phases in a loop, and prints the nanoseconds that one took.
// Usage: phase_loop [PHASES [PHASES_PER_STOPWATCH]]; with 0, the default, no stopwatch is bound.
#include <stdio.h>

#include "callprof.h"
#include "workload.h"

enum { PHASES_PER_STEP = 4 };

// Both ways of marking a phase, with names of everyday lengths.
static void step(void) {
    CALLPROF_PHASE("environment_step");
    callprof_phase_begin("observe");
    callprof_phase_end();
    { CALLPROF_PHASE("forward"); }
    callprof_phase_begin("update_weights");
    callprof_phase_end();
}

int main(int argc, char **argv) {
    long steps = argument_or(argc, argv, 1, 10000000) / PHASES_PER_STEP;
    long steps_per_stopwatch = argument_or(argc, argv, 2, 0) / PHASES_PER_STEP;
    long episode_steps = steps_per_stopwatch ? steps_per_stopwatch : steps;
    long done = 0;
    double started = monotonic_seconds();
    for (; done < steps; done += episode_steps) {
        callprof_stopwatch *stopwatch = steps_per_stopwatch ? callprof_stopwatch_new() : NULL;
        callprof_stopwatch_bind(stopwatch);
        for (long i = 0; i < episode_steps; i++) step();
        callprof_stopwatch_free(stopwatch);
    }
    printf("%.3f\n", 1e9 * (monotonic_seconds() - started) / (double)(done * PHASES_PER_STEP));
}
