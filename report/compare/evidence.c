// Looks for reasons why a comparison proves nothing.
#include "report/compare/evidence.h"

#include "report/base/error.h"
#include "report/model/doubts.h"
#include "report/model/hiding.h"
#include "report/record/ending.h"

#define NO_VERDICT "--fail-above has no verdict: "

static bool was_measured(const struct difference *difference, enum side side) {
    if (!measure_is_length(difference->metric)) {
        return is_measured(difference->whole.sides[side].of[difference->metric]);
    }
    const struct profile *profile = difference->profiles[side];
    for (guint i = 0; i < profile->processes->len; i++) {
        if (!profile_process(profile, i)->has_lengths) return false;
    }
    return true;
}

static bool check_side(const struct difference *difference, enum side side, GError **error) {
    const struct profile *profile = difference->profiles[side];
    const struct measure_facts *metric = &measures[difference->metric];
    if (profile_doubts(profile, DOUBT_COUNTS)) {
        return fail(error, "--fail-above needs exact counts, but the %s profile %s",
                    side_name(side),
                    profile->run.lost_calls ? "lost calls" : "has a warning that doubts them");
    }
    if (!was_measured(difference, side)) {
        return fail(error, "--fail-above needs %s, but the %s profile did not measure all of it",
                    metric->name, side_name(side));
    }
    if (metric->is_time && profile_doubts(profile, DOUBT_TIMES)) {
        return fail(error, NO_VERDICT "the %s profile has a warning that doubts its times",
                    side_name(side));
    }
    // A thread that sleeps takes no samples, and its blocked time needs none.
    bool needs_samples = metric->is_time && difference->metric != MEASURE_BLOCKED;
    if (needs_samples && run_is_too_short(&profile->run)) {
        return fail(error, NO_VERDICT "the %s run is too short, with too few samples",
                    side_name(side));
    }
    if (difference->whole.sides[side].functions == 0) {
        return fail(error, "--fail-above has nothing to judge: the %s profile has no calls",
                    side_name(side));
    }
    return !ending_is_violent(profile->run.ending) ||
           fail(error, NO_VERDICT "the %s run %s, so its work was cut short", side_name(side),
                profile->run.ending);
}

bool evidence_allows_verdict(const struct difference *difference, GError **error) {
    if (!check_side(difference, OLD, error) || !check_side(difference, NEW, error)) return false;
    const struct run *old = &difference->profiles[OLD]->run, *new = &difference->profiles[NEW]->run;
    if (measures[difference->metric].is_time && !g_str_equal(old->clock, new->clock)) {
        return fail(error, NO_VERDICT "the times come from different clocks");
    }
    return difference->changes->len > 0 ||
           fail(error, "--fail-above has nothing to judge: no function's name holds '%s'",
                difference->match);
}

// `example` gets the last of them.
static guint count_unclean_endings(const struct profile *profile, const struct process **example) {
    guint count = 0;
    for (guint i = 0; i < profile->processes->len; i++) {
        if (ending_is_clean(profile_process(profile, i)->ending)) continue;
        *example = profile_process(profile, i);
        count++;
    }
    return count;
}

// A program may fail, or stop its helpers, as a matter of course; the old run shows whether it
// does.
static bool check_endings(const struct profile *old, const struct profile *new, GError **error) {
    if (!ending_is_clean(new->run.ending) && !g_str_equal(old->run.ending, new->run.ending)) {
        return fail(error,
                    NO_VERDICT "the new run %s, unlike the old one, so its work may be cut short",
                    new->run.ending);
    }
    const struct process *example = NULL;
    guint in_old = count_unclean_endings(old, &example);
    if (count_unclean_endings(new, &example) <= in_old || !example) return true;
    return fail(error,
                NO_VERDICT "more processes failed than in the old run, such as %d (%s), which %s",
                example->pid, example->command, example->ending);
}

static bool any_vanished(const struct difference *difference) {
    for (guint i = 0; i < difference->changes->len; i++) {
        if (difference_change(difference, i)->sides[NEW].functions == 0) return true;
    }
    return false;
}

// A call that hangs, or is always left by a jump, has no length.
static bool check_returned(const struct difference *difference, GError **error) {
    enum measure metric = difference->metric;
    for (guint i = 0; measure_is_length(metric) && i < difference->changes->len; i++) {
        const struct change *change = difference_change(difference, i);
        const struct amounts *old = &change->sides[OLD], *new = &change->sides[NEW];
        if (old->functions > 0 && is_measured(old->of[metric]) && !is_measured(new->of[metric])) {
            return fail(error,
                        NO_VERDICT "no call of %s returned in the new run, unlike the old one",
                        change->function.func);
        }
    }
    return true;
}

static bool all_hidden(const struct difference *difference) {
    return difference->changes->len == 1 &&
           g_str_equal(difference_change(difference, 0)->function.func, HIDDEN_STAND_IN);
}

bool evidence_allows_pass(const struct difference *difference, GError **error) {
    if (all_hidden(difference))
        return fail(error, "--fail-above has nothing to judge: --hide leaves no function");
    const struct profile *old = difference->profiles[OLD], *new = difference->profiles[NEW];
    if (new->run.only && !old->run.only && any_vanished(difference)) {
        return fail(error, NO_VERDICT
                    "the new profile was taken with --only, and lacks functions of the old one; "
                    "choose those to judge with --match");
    }
    return check_returned(difference, error) && check_endings(old, new, error);
}
