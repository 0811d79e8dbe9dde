// Finds the functions whose metric rose by more than a threshold.
#include "report/compare/gate.h"

#include "report/base/error.h"

// The time of a function with less than this share of the run is mostly noise.
static const uint64_t least_judged_time = 1 * THRESHOLD_UNITS_PER_PERCENT;

static bool exceeds(uint64_t amount, uint64_t base, uint64_t threshold) {
    return (unsigned __int128)amount * 100 * THRESHOLD_UNITS_PER_PERCENT >
           (unsigned __int128)base * threshold;
}

static bool rose_too_far(const struct difference *difference, const struct change *change,
                         uint64_t threshold) {
    enum measure metric = difference->metric;
    const struct amounts *whole = difference->whole.sides;
    uint64_t old = change->sides[OLD].of[metric], new = change->sides[NEW].of[metric];
    // A throttled amount is a lower bound: a new one can prove a rise, but an old one cannot.
    if (new <= old || change->sides[OLD].throttled) return false;
    if (measures[metric].is_time && !exceeds(new, whole[NEW].of[metric], least_judged_time)) {
        return false;
    }
    // Any rise from nothing is infinite, so it is measured against the whole old profile.
    return exceeds(new - old, old > 0 ? old : whole[OLD].of[metric], threshold);
}

static bool check_judgeable(const struct difference *difference, GError **error) {
    for (enum side side = OLD; side < SIDES; side++) {
        if (difference->profiles[side]->run.lost_calls > 0) {
            return fail(error, "--fail-above needs exact counts, but the %s profile lost calls",
                        side_name(side));
        }
        if (!is_measured(difference->whole.sides[side].of[difference->metric])) {
            return fail(error,
                        "--fail-above needs %s, but the %s profile did not measure all of it",
                        measures[difference->metric].name, side_name(side));
        }
        if (difference->whole.sides[side].functions == 0) {
            return fail(error, "--fail-above has nothing to judge: the %s profile has no calls",
                        side_name(side));
        }
    }
    return difference->changes->len > 0 ||
           fail(error, "--fail-above has nothing to judge: no function's name holds '%s'",
                difference->match);
}

struct gate *gate_judge(const struct difference *difference, uint64_t threshold, GError **error) {
    if (!check_judgeable(difference, error)) return NULL;
    struct gate *gate = g_new0(struct gate, 1);
    gate->offenders = g_ptr_array_new();
    for (guint i = 0; i < difference->changes->len; i++) {
        const struct change *change = difference_change(difference, i);
        if (rose_too_far(difference, change, threshold)) {
            g_ptr_array_add(gate->offenders, (void *)change);
        } else if (change->sides[OLD].throttled || change->sides[NEW].throttled) {
            gate->unjudged++;
        }
    }
    // Many new functions can add up to what none of them reaches alone.
    if (!difference->match && rose_too_far(difference, &difference->whole, threshold)) {
        g_ptr_array_add(gate->offenders, (void *)&difference->whole);
    }
    return gate;
}

void gate_free(struct gate *gate) {
    if (!gate) return;
    g_ptr_array_unref(gate->offenders);
    g_free(gate);
}
