// Finds what makes two profiles unlike: their options, their endings and their functions.
#include "report/compare/caveats.h"

#include "report/model/doubts.h"

static void compare_runs(GPtrArray *sentences, const struct run *old, const struct run *new) {
    if (!g_str_equal(old->clock, new->clock)) {
        g_ptr_array_add(sentences,
                        g_strdup_printf("The profiles were taken with different clocks (%s and "
                                        "%s), so their times cannot be compared.",
                                        old->clock, new->clock));
    }
    if (old->throttle != new->throttle) {
        g_ptr_array_add(sentences,
                        g_strdup_printf("Only the %s profile was taken with --throttle, which "
                                        "lowers counts and moves time to callers.",
                                        side_name(old->throttle ? OLD : NEW)));
    }
    if (old->only != new->only) {
        g_ptr_array_add(sentences,
                        g_strdup_printf("Only the %s profile was taken with --only, so functions "
                                        "that it left out seem new or vanished.",
                                        side_name(old->only ? OLD : NEW)));
    }
    if (!g_str_equal(old->ending, new->ending) && *old->ending && *new->ending) {
        g_ptr_array_add(sentences, g_strdup_printf("The old run %s but the new one %s, so they "
                                                   "may not have done the same work.",
                                                   old->ending, new->ending));
    }
}

static void add_own_warnings(GPtrArray *sentences, const struct profile *profile, enum side side) {
    g_autoptr(GArray) own = profile_all_warnings(profile);
    for (guint i = 0; i < own->len; i++) {
        g_ptr_array_add(sentences, g_strdup_printf("In the %s profile: %s", side_name(side),
                                                   warning_at(own, i)->message));
    }
}

static void check_matching(GPtrArray *sentences, const GArray *changes) {
    guint matched = 0, present[SIDES] = {0};
    bool any_pooled = false;
    for (guint i = 0; i < changes->len; i++) {
        const struct change *change = &g_array_index(changes, struct change, i);
        if (*change_status(change) && change_is_uncounted(change)) continue;
        matched += !*change_status(change);
        present[OLD] += change->sides[OLD].functions > 0;
        present[NEW] += change->sides[NEW].functions > 0;
        any_pooled |= g_str_equal(change->function.signature, UNNAMED_FUNCTIONS);
    }
    if (any_pooled) {
        g_ptr_array_add(sentences,
                        g_strdup("Functions without names cannot be matched between builds, so "
                                 "each module's are summed as " UNNAMED_FUNCTIONS "."));
    }
    if (2 * matched < MAX(present[OLD], present[NEW])) {
        g_ptr_array_add(sentences,
                        g_strdup_printf("Little matched: %u of %u old and %u new functions. Are "
                                        "these the same program, compiler and flags?",
                                        matched, present[OLD], present[NEW]));
    }
}

GPtrArray *caveats_list(const struct profile *const profiles[SIDES], const GArray *changes) {
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    compare_runs(sentences, &profiles[OLD]->run, &profiles[NEW]->run);
    add_own_warnings(sentences, profiles[OLD], OLD);
    add_own_warnings(sentences, profiles[NEW], NEW);
    check_matching(sentences, changes);
    return sentences;
}
