// Drops the calls of hidden functions, and their places among the callers and callees of others.
#include "report/model/hiding_calls.h"

#include "report/model/lengths.h"
#include "report/model/slow_calls.h"

static bool is_hidden(const struct profile *profile, uint32_t function) {
    return profile_function(profile, function)->hidden;
}

static void drop_lengths(const struct profile *profile, GArray *array) {
    for (guint i = 0; i < array->len; i++) {
        struct lengths *lengths = &g_array_index(array, struct lengths, i);
        if (is_hidden(profile, lengths->function)) lengths->short_calls = lengths->bucket_count = 0;
    }
    lengths_array_combine(array);
}

static void add_without_hidden(struct profile *profile, const struct slow_call *slow) {
    g_autofree uint32_t *callers = g_new(uint32_t, slow->caller_count);
    struct slow_call shown = {
        .call = slow->call, .callers = callers, .callers_are_cut = slow->callers_are_cut};
    for (uint32_t i = 0; i < slow->caller_count; i++) {
        if (!is_hidden(profile, slow->callers[i])) callers[shown.caller_count++] = slow->callers[i];
    }
    for (int i = 0, kept = 0; i < SLOW_CALLEES; i++) {
        if (is_hidden(profile, slow->callees[i].function)) continue;
        shown.callees[kept++] = slow->callees[i];
    }
    profile_add_slow_call(profile, &shown);
}

static void drop_slowest(struct profile *profile) {
    guint count = profile->slowest->len;
    for (guint i = 0; i < count; i++) {
        struct slow_call slow = *profile_slow_call(profile, i);
        if (!is_hidden(profile, slow.call.function)) add_without_hidden(profile, &slow);
    }
    g_array_remove_range(profile->slowest, 0, count);
}

static void drop_from_timeline(struct profile *profile) {
    guint kept = 0;
    for (guint i = 0; i < profile->timeline->len; i++) {
        struct call call = *profile_timeline_call(profile, i);
        if (is_hidden(profile, call.function)) continue;
        g_array_index(profile->timeline, struct call, kept++) = call;
    }
    g_array_set_size(profile->timeline, kept);
}

void hiding_drop_calls(struct profile *profile) {
    for (guint i = 0; i < profile->processes->len; i++) {
        drop_lengths(profile, profile_process(profile, i)->lengths);
    }
    for (guint i = 0; i < profile->sections->len; i++) {
        drop_lengths(profile, profile_section(profile, i)->lengths);
    }
    drop_slowest(profile);
    drop_from_timeline(profile);
}
