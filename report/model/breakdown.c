// Follows a call's time down, through the timeline and the slowest calls of its callees.
#include "report/model/breakdown.h"

enum {
    LEAST_SHOWN_PARTS = 20,     // a callee is shown with a twentieth of the slow call's time
    LEAST_FOLLOWED_PARTS = 10,  // and its longest call is followed with a tenth
    NEARLY_ALL_PARTS = 20,      // calls that lack only a twentieth of a callee's time stand for it
    ROUNDING_PARTS = 1000,      // by which callees may seem to outlast their caller
    DEEPEST_PART = 100,
};

// What one call spent in one function.
struct callee {
    uint64_t ns;
    struct call known;  // the sum of those of its calls that were kept
    struct call longest;
};

struct search {
    const struct profile *profile;
    uint64_t whole_ns;
    GArray *parts;
};

static struct callee *callee_of(GArray *callees, uint32_t function) {
    for (guint i = 0; i < callees->len; i++) {
        struct callee *callee = &g_array_index(callees, struct callee, i);
        if (callee->known.function == function) return callee;
    }
    g_array_append_vals(callees, &(struct callee){.known.function = function}, 1);
    return &g_array_index(callees, struct callee, callees->len - 1);
}

static void add_known(struct callee *callee, const struct call *call) {
    struct call *sum = &callee->known;
    sum->duration_ns = amount_add(sum->duration_ns, call->duration_ns);
    sum->worktime_ns = amount_add(sum->worktime_ns, call->worktime_ns);
    sum->blocked_ns = amount_add(sum->blocked_ns, call->blocked_ns);
    sum->preempted_ns = amount_add(sum->preempted_ns, call->preempted_ns);
    callee->ns = MAX(callee->ns, sum->duration_ns);
    if (call->duration_ns > callee->longest.duration_ns) callee->longest = *call;
}

static void add_from_timeline(GArray *callees, const struct profile *profile,
                              const struct call *caller) {
    const struct call *last = NULL;
    for (guint i = profile_find_in_timeline(profile, caller) + 1; i < profile->timeline->len; i++) {
        const struct call *call = profile_timeline_call(profile, i);
        if (!call_is_within(call, caller)) break;
        if (last && call_is_within(call, last)) continue;
        add_known(callee_of(callees, call->function), call);
        last = call;
    }
}

static bool was_called_by(const struct slow_call *slow, const struct call *caller) {
    return slow->caller_count > 0 && slow->callers[slow->caller_count - 1] == caller->function &&
           call_is_within(&slow->call, caller) && !call_is_same(&slow->call, caller);
}

static void add_from_slowest(GArray *callees, const struct profile *profile,
                             const struct slow_call *caller) {
    for (int i = 0; i < SLOW_CALLEES; i++) {
        struct callee_time time = caller->callees[i];
        if (time.function == NO_FUNCTION) continue;
        struct callee *callee = callee_of(callees, time.function);
        callee->ns = MAX(callee->ns, time.ns);
        if (callee->known.duration_ns > 0) continue;
        struct slow_range range = profile_slowest_of(profile, time.function);
        for (const struct slow_call *each = range.calls; each < range.calls + range.count; each++) {
            if (was_called_by(each, &caller->call)) add_known(callee, &each->call);
        }
    }
}

static int compare_callees(const void *left, const void *right) {
    return COMPARE(((const struct callee *)right)->ns, ((const struct callee *)left)->ns);
}

static GArray *callees_new(const struct profile *profile, const struct call *call) {
    GArray *callees = g_array_new(FALSE, FALSE, sizeof(struct callee));
    add_from_timeline(callees, profile, call);
    struct slow_range range = profile_slowest_of(profile, call->function);
    for (const struct slow_call *each = range.calls; each < range.calls + range.count; each++) {
        if (call_is_same(&each->call, call)) add_from_slowest(callees, profile, each);
    }
    g_array_sort(callees, compare_callees);
    return callees;
}

static struct call_part part_from(const struct call *call, uint32_t depth) {
    return (struct call_part){.depth = depth,
                              .function = call->function,
                              .ns = call->duration_ns,
                              .worktime_ns = call->worktime_ns,
                              .blocked_ns = call->blocked_ns,
                              .preempted_ns = call->preempted_ns};
}

static bool is_nearly_all(uint64_t part_ns, uint64_t whole_ns) {
    return part_ns >= whole_ns - whole_ns / NEARLY_ALL_PARTS;
}

static void follow(struct search *search, const struct call *call, uint32_t depth);

static void add_callee(struct search *search, const struct callee *callee, uint32_t depth) {
    struct call_part part = part_from(&callee->known, depth);
    part.ns = callee->ns;
    if (!is_nearly_all(callee->known.duration_ns, callee->ns)) {
        part.worktime_ns = part.blocked_ns = part.preempted_ns = NOT_MEASURED;
    }
    const struct call *longest = &callee->longest;
    part.is_sum = longest->duration_ns > 0 && !is_nearly_all(longest->duration_ns, callee->ns);
    g_array_append_val(search->parts, part);
    if (longest->duration_ns <= search->whole_ns / LEAST_FOLLOWED_PARTS) return;
    if (part.is_sum) {
        struct call_part one = part_from(longest, ++depth);
        one.is_longest = true;
        g_array_append_val(search->parts, one);
    }
    follow(search, longest, depth);
}

static void follow(struct search *search, const struct call *call, uint32_t depth) {
    if (depth >= DEEPEST_PART) return;
    g_autoptr(GArray) callees = callees_new(search->profile, call);
    // Callees that claim more than their caller's time, as in a damaged file, could multiply at
    // every level.
    uint64_t left_ns = call->duration_ns + call->duration_ns / ROUNDING_PARTS;
    for (guint i = 0; i < callees->len; i++) {
        const struct callee *callee = &g_array_index(callees, struct callee, i);
        if (callee->ns <= search->whole_ns / LEAST_SHOWN_PARTS || callee->ns > left_ns) continue;
        left_ns -= callee->ns;
        add_callee(search, callee, depth + 1);
    }
}

GArray *breakdown_new(const struct profile *profile, const struct slow_call *slow) {
    struct search search = {profile, slow->call.duration_ns,
                            g_array_new(FALSE, FALSE, sizeof(struct call_part))};
    struct call_part whole = part_from(&slow->call, 0);
    g_array_append_val(search.parts, whole);
    follow(&search, &slow->call, 0);
    return search.parts;
}

const struct call_part *breakdown_culprit(const GArray *parts) {
    const struct call_part *all = (const struct call_part *)parts->data;
    guint deepest = 0;
    for (guint i = 1; i < parts->len; i++) {
        if (all[i].ns > all->ns / 2) deepest = i;
    }
    return &all[deepest];
}
