// Tells a stall from a call that is long for an ordinary reason.
#include "report/model/stall.h"

#include "report/model/breakdown.h"

enum {
    // Page faults, a first call's lazy binding and a virtual machine's pauses stay below this.
    SHORTEST_STALL_NS = 5000000,
    FEWEST_CALLS = 10,   // with fewer, no length is the usual one
    TIMES_USUAL = 20,    // of the 90th percentile
    REGULAR_SPREAD = 4,  // from the median to the 90th percentile
    AT_THE_EDGE_PARTS = 20,
};

struct search {
    const struct profile *profile;
    const struct row **rows;  // by function id; NULL without one
};

static bool stands_out(const struct search *search, const struct call *call) {
    const struct row *row = search->rows[call->function];
    if (call->ending == CALL_CUT_OFF || !row || !row->lengths) return false;
    uint64_t own_ns =
        call->duration_ns - MIN(amount_or_zero(call->preempted_ns), call->duration_ns);
    return own_ns >= SHORTEST_STALL_NS && own_ns > call->duration_ns / 2 &&
           lengths_calls(row->lengths) >= FEWEST_CALLS && own_ns / TIMES_USUAL >= row->p90_ns;
}

// Whether it is blocked for most of its time even without its slowest calls.
static bool usually_blocks(const struct search *search, uint32_t function) {
    const struct row *row = search->rows[function];
    if (!row) return false;
    uint64_t blocked_ns = amount_or_zero(row->blocked_ns), all_ns = amount_or_zero(row->cumtime_ns);
    struct slow_range range = profile_slowest_of(search->profile, function);
    for (const struct slow_call *each = range.calls; each < range.calls + range.count; each++) {
        blocked_ns -= MIN(amount_or_zero(each->call.blocked_ns), blocked_ns);
        all_ns -= MIN(each->call.duration_ns, all_ns);
    }
    return blocked_ns > all_ns / 2;
}

// The call in the timeline that made this one, or NULL.
static const struct call *find_caller(const struct profile *profile, const struct call *call) {
    guint index = profile_find_in_timeline(profile, call);
    for (guint i = index < profile->timeline->len ? index : 0; i-- > 0;) {
        if (call_is_within(call, profile_timeline_call(profile, i))) {
            return profile_timeline_call(profile, i);
        }
    }
    return NULL;
}

// A worker waits for its first job and after its last one. A call that hangs is also the last of
// its loop, but its function is where the loop otherwise spends its time.
static bool is_idle_at_an_edge(const struct search *search, const struct call *call) {
    const struct call *loop = find_caller(search->profile, call);
    if (!loop) return false;
    uint64_t margin_ns = call->duration_ns / AT_THE_EDGE_PARTS;
    if (call->start_ns > loop->start_ns + margin_ns &&
        call_end_ns(call) + margin_ns < call_end_ns(loop)) {
        return false;
    }
    const struct row *row = search->rows[call->function], *loop_row = search->rows[loop->function];
    if (!loop_row) return false;
    double usual_ns = (double)row->p50_ns * (double)lengths_calls(row->lengths);
    for (guint id = 1; id < search->profile->functions->len; id++) {
        const struct row *other = search->rows[id];
        if (!other || other == row || !other->lengths) continue;
        for (uint32_t i = 0; i < other->caller_count; i++) {
            const struct edge *edge = &other->callers[i];
            if (edge->caller != loop->function || amount_or_zero(edge->ncalls) < FEWEST_CALLS)
                continue;
            if ((double)other->p50_ns * (double)edge->ncalls > usual_ns) return true;
        }
    }
    return false;
}

static bool waits_by_design(const struct search *search, const struct slow_call *slow) {
    const struct call *call = &slow->call;
    if (amount_or_zero(call->blocked_ns) <= call->duration_ns / 2) return false;
    g_autoptr(GArray) parts = breakdown_new(search->profile, slow);
    uint32_t waiter = breakdown_culprit(parts)->function;
    const struct row *row = search->rows[call->function];
    // A request that makes one query after another waits too, but for about as long each time.
    bool is_regular = waiter != call->function && row->p90_ns / REGULAR_SPREAD <= row->p50_ns;
    return (usually_blocks(search, waiter) && !is_regular) || is_idle_at_an_edge(search, call);
}

static int compare_candidates(const void *left, const void *right) {
    const struct slow_call *one = *(const struct slow_call *const *)left;
    const struct slow_call *other = *(const struct slow_call *const *)right;
    int order = COMPARE(other->call.duration_ns, one->call.duration_ns);
    return order != 0 ? order : COMPARE(one->caller_count, other->caller_count);
}

static bool is_within_any(const struct slow_call *slow, const GPtrArray *others, guint count) {
    for (guint i = 0; i < count; i++) {
        const struct slow_call *other = others->pdata[i];
        if (call_is_within(&slow->call, &other->call)) return true;
    }
    return false;
}

struct stall stall_find(const struct table *whole) {
    const struct profile *profile = whole->profile;
    g_autofree const struct row **rows = g_new0(const struct row *, profile->functions->len);
    for (guint i = 0; i < whole->rows->len; i++) {
        rows[table_row(whole, i)->function] = table_row(whole, i);
    }
    struct search search = {profile, rows};
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (guint i = 0; i < profile->slowest->len; i++) {
        const struct slow_call *slow = profile_slow_call(profile, i);
        if (stands_out(&search, &slow->call)) g_ptr_array_add(candidates, (void *)slow);
    }
    g_ptr_array_sort(candidates, compare_candidates);
    for (guint i = 0; i < candidates->len; i++) {
        const struct slow_call *slow = candidates->pdata[i];
        if (is_within_any(slow, candidates, i) || waits_by_design(&search, slow)) continue;
        return (struct stall){slow, rows[slow->call.function]->p50_ns};
    }
    return (struct stall){0};
}
