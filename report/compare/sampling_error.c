// A time of N samples has a variance of N times the square of what one sample stands for.
#include "report/compare/sampling_error.h"

#include <math.h>

#include "report/model/doubts.h"

// A wait is put down to one stack in pieces of up to about a scheduler's time slice.
static const double wait_step_ns = 4e6;

// The period is not stored, and merged runs can have several.
static double work_step_ns(const struct difference *difference, enum side side) {
    uint64_t work_ns = amount_or_zero(difference->whole.sides[side].of[MEASURE_WORKTIME]);
    return (double)work_ns / (double)MAX(difference->profiles[side]->run.samples, 1);
}

// For a time that is made of work and waits in the same shares as the self time of `mix`.
static double step_ns(const struct difference *difference, enum side side, enum measure metric,
                      const struct amounts *mix) {
    if (!measures[metric].is_time || !run_is_fast(&difference->profiles[side]->run)) return 0;
    if (metric == MEASURE_BLOCKED || metric == MEASURE_PREEMPTED) return wait_step_ns;
    uint64_t self_ns = amount_or_zero(mix->of[MEASURE_TOTTIME]);
    uint64_t work_ns = MIN(mix->of[MEASURE_WORKTIME], self_ns);
    double work = metric == MEASURE_WORKTIME || !self_ns ? 1 : (double)work_ns / (double)self_ns;
    return work * work_step_ns(difference, side) + (1 - work) * wait_step_ns;
}

double sampling_step_ns(const struct difference *difference, enum side side, enum measure metric) {
    return step_ns(difference, side, metric, &difference->whole.sides[side]);
}

bool sampling_error_covers(const struct difference *difference, const struct change *change) {
    enum measure metric = difference->metric;
    uint64_t size = change_size(change, metric);
    if (size == 0 || !is_measured(size)) return false;
    double variance = 0;
    for (enum side side = OLD; side < SIDES; side++) {
        // How much of a function's cumtime is work is not known.
        const struct change *mix = metric == MEASURE_CUMTIME ? &difference->whole : change;
        variance += (double)change->sides[side].of[metric] *
                    step_ns(difference, side, metric, &mix->sides[side]);
    }
    return (double)size <= SAMPLING_ERRORS * sqrt(variance);
}
