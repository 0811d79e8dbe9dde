// Builds profiles with single calls through the model.
#include "tests/support/slow_profile.h"

#include "report/model/lengths.h"

struct profile *slow_profile_new(int rank) {
    struct profile *profile = profile_new();
    struct run run = {
        .command = "./app", .ending = "exited 0", .clock = "wall", .wall_ns = 1000 * MS};
    profile_set_run(profile, &run);
    struct process process = {.pid = 40,
                              .rank = rank,
                              .command = "./app",
                              .ending = "exited 0",
                              .wall_ns = 1000 * MS,
                              .started_ns = (1000 + 7 * rank) * MS,
                              .timeline_least_ns = 100 * US,
                              .has_lengths = true};
    profile_add_thread(profile, profile_add_process(profile, &process), 41, "worker");
    return profile;
}

// The ids of the stack's functions, after a NO_FUNCTION.
static GArray *ids_of(struct profile *profile, const char *stack) {
    GArray *ids = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint32_t)), 1);
    g_auto(GStrv) names = g_strsplit(stack, ">", -1);
    for (char **name = names; *name; name++) {
        struct function function = {
            .func = *name, .signature = *name, .linkage = *name, .module = "app"};
        uint32_t id = profile_add_function(profile, &function);
        g_array_append_val(ids, id);
    }
    return ids;
}

static void add_edge(struct profile *profile, const GArray *ids, uint64_t calls, uint64_t each_ns,
                     uint64_t blocked_ns) {
    struct edge edge = {.caller = g_array_index(ids, uint32_t, ids->len - 2),
                        .callee = g_array_index(ids, uint32_t, ids->len - 1),
                        .blocked_ns = calls * blocked_ns,
                        .worktime_ns = calls * (each_ns - blocked_ns)};
    edge.ncalls = edge.ccalls = edge.primitive_calls = calls;
    edge.tottime_ns = edge.cumtime_ns = edge.primitive_ns = calls * each_ns;
    GArray *edges = profile_thread(profile, 0)->edges;
    edges_combine(g_array_append_val(edges, edge));
}

void slow_profile_count(struct profile *profile, const char *stack, uint64_t calls,
                        uint64_t each_ns, uint64_t blocked_ns) {
    g_autoptr(GArray) ids = ids_of(profile, stack);
    add_edge(profile, ids, calls, each_ns, blocked_ns);
    bool is_short = each_ns < LENGTH_SHORT_NS;
    struct bucket_count bucket = {is_short ? 0 : length_bucket(each_ns), calls};
    struct lengths lengths = {.function = g_array_index(ids, uint32_t, ids->len - 1),
                              .short_calls = is_short ? calls : 0,
                              .short_ns = is_short ? calls * each_ns : 0,
                              .longest_ns = each_ns,
                              .bucket_count = !is_short,
                              .buckets = &bucket};
    lengths_array_add(profile_process(profile, 0)->lengths, &lengths);
    lengths_array_combine(profile_process(profile, 0)->lengths);
}

void slow_profile_keep(struct profile *profile, const char *stack, struct call call) {
    g_autoptr(GArray) ids = ids_of(profile, stack);
    if (call.ending == CALL_RETURNED) {
        slow_profile_count(profile, stack, 1, call.duration_ns, call.blocked_ns);
    } else {
        add_edge(profile, ids, 1, call.duration_ns, call.blocked_ns);
    }
    call.function = g_array_index(ids, uint32_t, ids->len - 1);
    call.tid = 41;
    call.worktime_ns = call.duration_ns - call.blocked_ns - call.preempted_ns;
    struct slow_call slow = {
        .call = call, .callers = &g_array_index(ids, uint32_t, 1), .caller_count = ids->len - 2};
    profile_add_slow_call(profile, &slow);
    g_array_append_val(profile->timeline, call);
    profile_settle_calls(profile);
}

static void keep_blocked(struct profile *profile, const char *stack, uint64_t start_ms,
                         uint64_t duration_ms, uint64_t blocked_ms) {
    struct call call = {
        .start_ns = start_ms * MS, .duration_ns = duration_ms * MS, .blocked_ns = blocked_ms * MS};
    slow_profile_keep(profile, stack, call);
}

struct profile *slow_profile_with_stall(int rank) {
    struct profile *profile = slow_profile_new(rank);
    keep_blocked(profile, "main", 0, 1000, 49);
    keep_blocked(profile, "main>handle", 100, 52, 49);
    keep_blocked(profile, "main>handle>parse", 100, 1, 0);
    keep_blocked(profile, "main>handle>look_up", 101, 50, 49);
    keep_blocked(profile, "main>handle>look_up>lock", 102, 49, 49);
    slow_profile_count(profile, "main>handle", 1000, 20 * US, 0);
    slow_profile_count(profile, "main>handle>look_up", 1000, 2 * US, 0);
    slow_profile_count(profile, "main>handle>look_up>lock", 1000, 30, 0);
    struct section *section = profile_add_section(profile, 0, "step");
    section->start_ns = 90 * MS;
    section->wall_ns = 70 * MS;
    const GArray *edges = profile_thread(profile, 0)->edges;
    g_array_append_vals(section->edges, edges->data, edges->len);
    struct lengths handle = *lengths_array_find(profile_process(profile, 0)->lengths, 2);
    handle.longest_is_bound = true;
    lengths_array_add(section->lengths, &handle);
    return profile;
}
