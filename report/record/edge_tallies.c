// Turns a record's tallies into the model's edges, with an estimate of the hooks' part in each.
#include "report/record/tallies.h"

// Keeps a damaged record's counts from overflowing once they are summed.
#define CALL_LIMIT (UINT64_C(1) << 56)

struct function_sums {
    uint64_t tottime_ns, worktime_ns, cumtime_ns, calls_made;
};

static uint64_t calls_in(const struct record_tally *tally) {
    return MIN(tally->calls, CALL_LIMIT);
}

static void split_self_time(struct edge *edge, const struct record_thread_edge *entry,
                            const struct timebase *timebase) {
    uint64_t waited_ticks = 0, preempted_ticks = 0;
    for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
        waited_ticks += entry->tallies[kind].waited_ticks;
        preempted_ticks += entry->tallies[kind].preempted_ticks;
    }
    uint64_t waited_ns = MIN(timebase_ns(timebase, waited_ticks), edge->tottime_ns);
    edge->worktime_ns = edge->tottime_ns - waited_ns;
    edge->preempted_ns = MIN(timebase_ns(timebase, preempted_ticks), waited_ns);
    edge->blocked_ns = waited_ns - edge->preempted_ns;
}

static struct edge convert(const struct record_thread_edge *entry, const struct timebase *timebase,
                           uint64_t *evened_out) {
    const struct record_tally *primitive = &entry->tallies[RECORD_PRIMITIVE];
    const struct record_tally *recursive = &entry->tallies[RECORD_CALLEE_RECURSIVE];
    struct edge edge = {
        .primitive_calls = calls_in(primitive),
        .primitive_ns = timebase_ns(timebase, primitive->total_ticks),
        .ccalls = calls_in(primitive) + calls_in(recursive),
    };
    edge.cumtime_ns = edge.primitive_ns + timebase_ns(timebase, recursive->total_ticks);
    uint64_t self_ticks = 0;
    for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
        edge.ncalls += calls_in(&entry->tallies[kind]);
        self_ticks += entry->tallies[kind].total_ticks - entry->tallies[kind].child_ticks;
    }
    *evened_out += (int64_t)self_ticks < 0;
    edge.tottime_ns = timebase_ns(timebase, self_ticks);
    split_self_time(&edge, entry, timebase);
    return edge;
}

static struct function_sums *sums_of(GHashTable *sums, uint32_t function) {
    struct function_sums *found = g_hash_table_lookup(sums, GUINT_TO_POINTER(function));
    if (found) return found;
    found = g_new0(struct function_sums, 1);
    g_hash_table_insert(sums, GUINT_TO_POINTER(function), found);
    return found;
}

static GHashTable *sum_by_function(const GArray *edges) {
    GHashTable *sums = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        struct function_sums *callee = sums_of(sums, edge->callee);
        callee->tottime_ns += edge->tottime_ns;
        callee->worktime_ns += edge->worktime_ns;
        callee->cumtime_ns += edge->primitive_ns;
        sums_of(sums, edge->caller)->calls_made += edge->ncalls;
    }
    return sums;
}

// A function's self time is part of its total time. Returns how much the total had to grow.
static uint64_t cover_self_time(struct edge *edge, struct function_sums *callee) {
    uint64_t before_ns = edge->cumtime_ns + edge->primitive_ns;
    if (callee->tottime_ns > callee->cumtime_ns) {
        edge->primitive_ns += callee->tottime_ns - callee->cumtime_ns;
        callee->cumtime_ns = callee->tottime_ns;
    }
    edge->cumtime_ns = MAX(edge->cumtime_ns, MAX(edge->primitive_ns, edge->tottime_ns));
    return edge->cumtime_ns + edge->primitive_ns - before_ns;
}

// A function pays for part of its own hooks, and for the rest of those of each call that it makes.
// The record does not say under which caller it made them, so they are shared out by work.
static void estimate_overhead(struct edge *edge, const struct function_sums *callee,
                              const struct timebase *timebase) {
    if (!edge->worktime_ns) return;
    double share = (double)edge->worktime_ns / (double)callee->worktime_ns;
    double ticks = (double)edge->ncalls * timebase->header->inner_overhead_ticks +
                   (double)callee->calls_made * share * timebase->header->outer_overhead_ticks;
    double ns = ticks * timebase_ns_per_tick(timebase);
    if (ns > 0)
        edge->overhead_ns = ns < (double)edge->worktime_ns ? (uint64_t)ns : edge->worktime_ns;
}

// Hooks that only count cannot tell recursion, or their own cost. The times come from samples.
static void leave_only_ncalls(GArray *edges) {
    for (guint i = 0; i < edges->len; i++) {
        struct edge *edge = &g_array_index(edges, struct edge, i);
        edge->ccalls = edge->primitive_calls = edge->overhead_ns = NOT_MEASURED;
    }
}

// All that is known of a region is the time of the calls that it made.
static void add_region_of(GArray *edges, const struct edge *call) {
    struct edge region = {
        .callee = call->caller, .cumtime_ns = call->cumtime_ns, .primitive_ns = call->cumtime_ns};
    g_array_append_val(edges, region);
}

GArray *tallies_to_edges(const GArray *tallies, struct catalog *catalog,
                         const struct timebase *timebase, uint64_t *evened_out) {
    GArray *edges = g_array_sized_new(FALSE, FALSE, sizeof(struct edge), tallies->len);
    for (guint i = 0; i < tallies->len; i++) {
        const struct record_thread_edge *entry =
            &g_array_index(tallies, struct record_thread_edge, i);
        struct edge counts = convert(entry, timebase, evened_out);
        if (!counts.ncalls && !counts.tottime_ns && !counts.cumtime_ns) continue;
        struct edge edge = catalog_edge(catalog, entry->edge);
        edge_add(&edge, &counts);
        if (edge.callee == NO_FUNCTION) continue;
        g_array_append_val(edges, edge);
        if (catalog_edge_is_from_region(catalog, entry->edge)) add_region_of(edges, &edge);
    }
    edges_combine(edges);
    if (timebase->header->clock == RECORD_CLOCK_FAST) {
        leave_only_ncalls(edges);
        return edges;
    }
    g_autoptr(GHashTable) sums = sum_by_function(edges);
    for (guint i = 0; i < edges->len; i++) {
        struct edge *edge = &g_array_index(edges, struct edge, i);
        uint64_t rounding_ns = 2 * (uint64_t)tallies->len;
        *evened_out += cover_self_time(edge, sums_of(sums, edge->callee)) > rounding_ns;
        estimate_overhead(edge, sums_of(sums, edge->callee), timebase);
        if (timebase->header->no_waits && timebase->header->clock != RECORD_CLOCK_CPU)
            edge->worktime_ns = edge->blocked_ns = edge->preempted_ns = NOT_MEASURED;
    }
    return edges;
}
