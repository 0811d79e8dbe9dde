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
    if (!is_measured(old) || !is_measured(new)) return false;
    // A throttled amount is a lower bound: a new one can prove a rise, but an old one cannot.
    if (new <= old || change->sides[OLD].throttled) return false;
    if (measures[metric].is_time && !exceeds(new, whole[NEW].of[metric], least_judged_time)) {
        return false;
    }
    // Any rise from nothing is infinite, so it is measured against the whole old profile.
    return exceeds(new - old, old > 0 ? old : whole[OLD].of[metric], threshold);
}

// How the functions stand that lack a count on some side, when calls are judged.
struct uncounted {
    guint never;        // they have no hooks, so there is nothing to judge
    guint on_one_side;  // they gained or lost their hooks, which hides any real change
};

static struct uncounted find_uncounted(const struct difference *difference) {
    struct uncounted found = {0};
    for (guint i = 0; difference->metric == MEASURE_NCALLS && i < difference->changes->len; i++) {
        const struct change *change = difference_change(difference, i);
        if (change_is_uncounted(change)) {
            found.never++;
        } else if (!is_measured(change_size(change, MEASURE_NCALLS))) {
            found.on_one_side++;
        }
    }
    return found;
}

static bool check_counted(const struct difference *difference, struct uncounted uncounted,
                          GError **error) {
    if (uncounted.never == difference->changes->len) {
        return fail(error, "--fail-above has nothing to judge: those functions have no counts");
    }
    if (uncounted.on_one_side == 0) return true;
    g_autofree char *functions =
        figure_counted(uncounted.on_one_side, "function was", "functions were");
    return fail(error,
                "--fail-above has no verdict: %s counted in one profile only; build both with the "
                "same flags, or choose other functions with --match",
                functions);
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
    struct uncounted uncounted = find_uncounted(difference);
    // Many new functions can add up to what none of them reaches alone.
    bool totals_compare = !difference->match && uncounted.on_one_side == 0;
    if (totals_compare && rose_too_far(difference, &difference->whole, threshold)) {
        g_ptr_array_add(gate->offenders, (void *)&difference->whole);
    }
    if (gate->offenders->len > 0 ||
        (check_counted(difference, uncounted, error) && check_pass(difference, gate, error)))
        return gate;
    gate_free(gate);
    return NULL;
}

void gate_free(struct gate *gate) {
    if (!gate) return;
    g_ptr_array_unref(gate->offenders);
    g_free(gate);
}
