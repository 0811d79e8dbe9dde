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

// A wait is measured against all the time, since a run may have next to no waits.
static bool is_slight(const struct difference *difference, const struct change *change,
                      enum side side) {
    enum measure metric = difference->metric;
    bool is_wait = metric == MEASURE_BLOCKED || metric == MEASURE_PREEMPTED;
    uint64_t all = difference->whole.sides[side].of[is_wait ? MEASURE_TOTTIME : metric];
    return measures[metric].is_time &&
           !exceeds(change->sides[side].of[metric], all, least_judged_time);
}

static bool takes_time(const struct difference *difference, const struct change *change) {
    return exceeds(amount_or_zero(change->sides[NEW].of[MEASURE_TOTTIME]),
                   difference->whole.sides[NEW].of[MEASURE_TOTTIME], least_judged_time);
}

enum finding { NOT_JUDGED, HOLDS, TOO_FEW_CALLS, WITHIN_ERROR, OFFENDS };

// Only a rise from the most that the old length can be to the least that the new one can be counts.
static enum finding judge_length(const struct difference *difference, const struct change *change,
                                 uint64_t threshold) {
    struct percentile old = change->sides[OLD].judged, new = change->sides[NEW].judged;
    if (*change_status(change)) return NOT_JUDGED;
    // A rare stall need not add up to much, so a function that was asked for is always judged.
    if (!difference->match &&
        !exceeds(amount_or_zero(change->sides[NEW].of[MEASURE_CUMTIME]),
                 difference->whole.sides[NEW].of[MEASURE_TOTTIME], least_judged_time)) {
        return NOT_JUDGED;
    }
    if (new.most_ns <= old.least_ns) return HOLDS;
    if (new.least_ns > old.most_ns && exceeds(new.least_ns - old.most_ns, old.most_ns, threshold)) {
        return OFFENDS;
    }
    // A mean of short calls says nothing of their percentiles.
    if (new.least_ns == 0) return NOT_JUDGED;
    return new.ns > old.ns &&exceeds(new.ns - old.ns, old.ns, threshold) ? WITHIN_ERROR : HOLDS;
}

static enum finding judge(const struct difference *difference, const struct change *change,
                          struct gate_rule rule) {
    enum measure metric = difference->metric;
    uint64_t old = change->sides[OLD].of[metric], new = change->sides[NEW].of[metric];
    // A throttled amount is a lower bound: a new one can prove a rise, but an old one cannot.
    if (!is_measured(old) || !is_measured(new) || change->sides[OLD].throttled) return NOT_JUDGED;
    if (measure_is_length(metric)) return judge_length(difference, change, rule.threshold);
    if (is_slight(difference, change, NEW)) {
        // A function that matters can still show that it has shrunk, or that it does not wait.
        bool matters = !is_slight(difference, change, OLD) || takes_time(difference, change);
        return matters ? HOLDS : NOT_JUDGED;
    }
    // Any rise from nothing is infinite, so it is measured against the whole old profile.
    uint64_t base = old > 0 ? old : difference->whole.sides[OLD].of[metric];
    if (new <= old || !exceeds(new - old, base, rule.threshold)) return HOLDS;
    if (new - old < rule.min_calls) return TOO_FEW_CALLS;
    return change->within_error ? WITHIN_ERROR : OFFENDS;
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

static bool check_judged(guint judged, enum measure metric, GError **error) {
    if (judged == 0 && measure_is_length(metric)) {
        return fail(error,
                    "--fail-above has nothing to judge: those functions are new, have at most 1%% "
                    "of the time, or have calls too short for a %s; try --metric cumtime",
                    measures[metric].name);
    }
    return judged > 0 ||
           fail(error,
                "--fail-above has nothing to judge: those functions were not measured, or have at "
                "most 1%% of the time; judge their calls with --metric ncalls");
}

struct gate *gate_judge(const struct difference *difference, struct gate_rule rule,
                        GError **error) {
    if (!evidence_allows_verdict(difference, error)) return NULL;
    struct gate *gate = g_new0(struct gate, 1);
    gate->rule = rule;
    gate->offenders = g_ptr_array_new();
    guint judged = 0;
    for (guint i = 0; i < difference->changes->len; i++) {
        const struct change *change = difference_change(difference, i);
        enum finding finding = judge(difference, change, rule);
        judged += finding != NOT_JUDGED;
        gate->too_few_calls += finding == TOO_FEW_CALLS;
        gate->within_error += finding == WITHIN_ERROR;
        if (finding == OFFENDS) {
            g_ptr_array_add(gate->offenders, (void *)change);
        } else if (change->sides[OLD].throttled || change->sides[NEW].throttled) {
            gate->unjudged++;
        }
    }
    struct uncounted uncounted = find_uncounted(difference);
    // Many new functions can add up to what none of them reaches alone.
    bool totals_compare = !difference->match && uncounted.on_one_side == 0;
    enum finding sum = totals_compare ? judge(difference, &difference->whole, rule) : NOT_JUDGED;
    judged += sum != NOT_JUDGED;
    if (sum == OFFENDS) g_ptr_array_add(gate->offenders, (void *)&difference->whole);
    if (gate->offenders->len > 0 ||
        (check_counted(difference, uncounted, error) && check_pass(difference, gate, error) &&
         check_judged(judged, difference->metric, error)))
        return gate;
    gate_free(gate);
    return NULL;
}

void gate_free(struct gate *gate) {
    if (!gate) return;
    g_ptr_array_unref(gate->offenders);
    g_free(gate);
}
