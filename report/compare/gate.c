// Finds the functions whose metric rose by more than a threshold.
#include "report/compare/gate.h"

#include "report/base/error.h"
#include "report/base/figures.h"
#include "report/compare/evidence.h"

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

static bool check_pass(const struct difference *difference, const struct gate *gate,
                       GError **error) {
    if (gate->unjudged == 0) return evidence_allows_pass(difference, error);
    g_autofree char *functions =
        figure_counted(gate->unjudged, "throttled function", "throttled functions");
    return fail(error,
                "--fail-above has no verdict: %s could not be judged; profile without --throttle, "
                "or choose other functions with --match",
                functions);
}

struct gate *gate_judge(const struct difference *difference, uint64_t threshold, GError **error) {
    if (!evidence_allows_verdict(difference, error)) return NULL;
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
    if (gate->offenders->len > 0 || check_pass(difference, gate, error)) return gate;
    gate_free(gate);
    return NULL;
}

void gate_free(struct gate *gate) {
    if (!gate) return;
    g_ptr_array_unref(gate->offenders);
    g_free(gate);
}
