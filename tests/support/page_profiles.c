// Builds the profiles that page_profiles.h describes.
#include "tests/support/page_profiles.h"

#include "tests/support/sample_profile.h"
#include "tests/support/slow_profile.h"

// `calls` calls that together took these times, with none in callees.
static struct edge leaf_edge(uint32_t caller, uint32_t callee, uint64_t calls, uint64_t work_ns,
                             uint64_t blocked_ns) {
    struct edge edge = {caller, callee, .worktime_ns = work_ns, .blocked_ns = blocked_ns};
    edge.ncalls = edge.ccalls = edge.primitive_calls = calls;
    edge.tottime_ns = edge.cumtime_ns = edge.primitive_ns = work_ns + blocked_ns;
    return edge;
}

static void add_call(struct thread *thread, uint32_t parent, struct edge edge) {
    struct path path = {parent, edge.callee, edge.ncalls, .tottime_ns = edge.tottime_ns};
    g_array_append_val(thread->edges, edge);
    g_array_append_val(thread->paths, path);
}

static struct thread *new_thread(struct profile *profile, const char *name) {
    return profile_add_thread(profile, 0, 41 + (int)profile->threads->len, name);
}

static uint32_t add_function(struct profile *profile, const char *func) {
    return profile_add_function(profile, &(struct function){func, func, .module = "app"});
}

static struct profile *new_profile(void) {
    struct profile *profile = profile_new();
    profile_set_run(profile, &(struct run){"./app", "exited 0", "wall", .wall_ns = 1000 * MS});
    profile_add_process(profile, &(struct process){40, NO_RANK, "node1", "./app", "exited 0",
                                                   .wall_ns = 1000 * MS});
    return profile;
}

void page_add_thread(struct profile *profile, const char *name, uint64_t time_ns) {
    add_call(new_thread(profile, name), NO_PARENT, leaf_edge(NO_FUNCTION, 1, 1, time_ns, 0));
}

struct profile *page_hostile_profile(void) {
    const char *const names[] = {
        "</script><!--<script><img src=x onerror=\"alert('&amp;')\">",
        "__proto__",
        "a\u2028b\x1b[0m\r\n\u202e\u202c\xff",
        "<!-- scripts -->面積",
    };
    struct profile *profile = sample_profile();
    profile->run.command = names[0];
    profile_warn(profile, WARNING_MISUSE, "%s", names[0]);
    profile_process(profile, 0)->has_lengths = true;
    profile_process(profile, 0)->timeline_least_ns = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        uint32_t id = sample_add_callee(profile, names[i], 90000 - i);
        profile_set_via(profile, 1, id, names[i]);
        page_add_thread(profile, names[i], 1);
        profile_add_section(profile, 0, names[i]);
        profile_add_timer(profile, NO_PARENT, names[i], 1, 1);
        struct call call = {id, 0, 42 + (int)i, .duration_ns = 30000, .worktime_ns = 30000};
        profile_add_slow_call(profile,
                              &(struct slow_call){call, &(uint32_t){1}, .caller_count = 1});
        g_array_append_val(profile->timeline, call);
        profile_add_phase(profile, (struct long_phase){names[i], 0, call.tid, 0, 30000});
    }
    profile_settle_calls(profile);
    return profile;
}

struct profile *page_overloads_profile(void) {
    static const char *const functions[][3] = {
        {"app::put", "app::put(int)", "put.cpp"},
        {"app::put", "app::put(std::basic_string<char, std::allocator<char> > const&)", "put.cpp"},
        {"std::vector::size", "std::vector<int, std::allocator<int> >::size() const", "vector"},
        {"std::vector::size", "std::vector<long, std::allocator<long> >::size() const", "vector"},
        {"one::Table::get", "one::Table::get()", "table.cpp"},
        {"two::Table::get", "two::Table::get()", "table.cpp"},
        {"helper", "helper", "left.c"},
        {"helper", "helper", "right.c"},
    };
    struct profile *profile = new_profile();
    struct thread *thread = new_thread(profile, "app");
    add_call(thread, NO_PARENT, leaf_edge(NO_FUNCTION, add_function(profile, "main"), 1, 1, 0));
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        struct function function = {functions[i][0], functions[i][1], .file = functions[i][2],
                                    .line = 1, .offset = i};
        add_call(thread, 0, leaf_edge(1, profile_add_function(profile, &function), 1, 900 - i, 0));
    }
    return profile;
}

struct profile *page_chain_profile(void) {
    struct profile *profile = new_profile();
    struct thread *thread = new_thread(profile, "app");
    for (uint32_t i = 0; i < 40; i++) {
        g_autofree char *func = g_strdup_printf("level_%u", i);
        add_call(thread, i > 0 ? i - 1 : NO_PARENT,
                 leaf_edge(i, add_function(profile, func), 1, US, 0));
    }
    return profile;
}

enum { SERVE = 1, CRUNCH, FETCH, SLEEPER };

static void add_episode(struct profile *profile, unsigned number) {
    uint64_t crunches = number == 7 ? 4 : 1, blocked_ms = number == 3 ? 139 : 99;
    g_autofree char *name = g_strdup_printf("episode_%u", number);
    struct section *section = profile_add_section(profile, 0, name);
    section->start_ns = 50 * MS * number;
    section->wall_ns = (2 + 20 * crunches + blocked_ms) * MS;
    struct edge edges[] = {leaf_edge(NO_FUNCTION, SERVE, 1, MS, 0),
                           leaf_edge(SERVE, CRUNCH, crunches, 20 * MS * crunches, 0),
                           leaf_edge(SERVE, FETCH, 1, MS, blocked_ms * MS)};
    g_array_append_vals(section->edges, edges, G_N_ELEMENTS(edges));
}

struct profile *page_threads_profile(void) {
    static const char *const funcs[] = {"serve", "crunch", "fetch", "sleeper"};
    static const char *const servers[] = {"pool-1", "pool-2", "other"};
    struct profile *profile = new_profile();
    for (size_t i = 0; i < G_N_ELEMENTS(funcs); i++) add_function(profile, funcs[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(servers); i++) {
        struct thread *thread = new_thread(profile, servers[i]);
        struct edge serve = leaf_edge(NO_FUNCTION, SERVE, 1, MS - 1, 0);
        serve.cumtime_ns = serve.primitive_ns = 121 * MS;
        add_call(thread, NO_PARENT, serve);
        add_call(thread, 0, leaf_edge(SERVE, CRUNCH, 1, 20 * MS, 0));
        add_call(thread, 0, leaf_edge(SERVE, FETCH, 1, MS, 99 * MS));
        profile_warn(profile, WARNING_MISUSE, "number %zu", i);
    }
    add_call(new_thread(profile, "pool-9"), NO_PARENT,
             leaf_edge(NO_FUNCTION, SLEEPER, 1, 0, 900 * MS));
    for (unsigned number = 1; number <= 11; number++) add_episode(profile, number);
    profile_add_timer(profile, NO_PARENT, "serve", 3, 3000 * MS);
    return profile;
}

struct profile *page_stall_profile(void) {
    struct profile *profile = slow_profile_with_stall(1);
    slow_profile_keep(profile, "main>brief",
                      (struct call){.start_ns = 500 * MS, .duration_ns = 50 * US});
    g_array_set_size(profile->timeline, profile->timeline->len - 1);
    profile_add_phase(profile, (struct long_phase){"reply", 0, 41, 95 * MS, 60 * MS});
    struct call save = {
        add_function(profile, "save"), 0, 42, .start_ns = 102 * MS, .duration_ns = 49 * MS,
        .worktime_ns = 49 * MS};
    add_call(new_thread(profile, "saver"), NO_PARENT,
             leaf_edge(NO_FUNCTION, save.function, 1, 49 * MS, 0));
    g_array_append_val(profile->timeline, save);
    profile_add_process(profile, &(struct process){39, NO_RANK, .started_ns = 1000 * MS});
    profile_settle_calls(profile);
    return profile;
}
