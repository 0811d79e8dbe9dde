// Builds profiles with known figures.
#include "tests/support/sample_profile.h"

#include <check.h>
#include "report/model/slow_calls.h"

#include "report/folder/folder.h"

enum { MAIN = 1, F, LEAF, A, B };

// caller, callee, ncalls, tottime, overhead, ccalls, cumtime, primitive calls, primitive time
static const struct edge edges[] = {
    {NO_FUNCTION, MAIN, 1, 1, 0, 1, 2236, 1, .primitive_ns = 2236},
    {MAIN, F, 1, 10, 1, 1, 35, 1, .primitive_ns = 35},
    {F, F, 2, 20, 2, 1, 25, 0, .primitive_ns = 0},
    {F, LEAF, 1, 5, 4, 1, 5, 1, .primitive_ns = 5},
    {MAIN, A, 1, 100, 0, 1, 2200, 1, .primitive_ns = 2200},
    {B, A, 1, 100, 0, 1, 1100, 0, .primitive_ns = 0},
    {A, B, 2, 2000, 0, 1, 2100, 1, .primitive_ns = 2100},
};

static const struct path paths[] = {
    {NO_PARENT, MAIN, 1, .tottime_ns = 1}, {0, F, 1, .tottime_ns = 10},
    {1, F, 1, .tottime_ns = 10},           {2, F, 1, .tottime_ns = 10},
    {3, LEAF, 1, .tottime_ns = 5},         {0, A, 1, .tottime_ns = 100},
    {5, B, 1, .tottime_ns = 1000},         {6, A, 1, .tottime_ns = 100},
    {7, B, 1, .tottime_ns = 1000},
};

static uint32_t add_function(struct profile *profile, const char *func) {
    uint32_t line = 10 * profile->functions->len;
    struct function function = {func, func,  func,     "/src/app.c",
                                line, "app", "c0ffee", .offset = 0x1000 + line};
    return profile_add_function(profile, &function);
}

struct profile *sample_profile(void) {
    struct profile *profile = profile_new();
    struct run run = {"./app", "exited 0", "wall", .started = 1700000000, .wall_ns = 2410000000};
    profile_set_run(profile, &run);
    const char *const names[] = {"main", "f", "leaf", "a", "b"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) add_function(profile, names[i]);
    profile_add_process(profile,
                        &(struct process){40, NO_RANK, "node1", "./app", "exited 0", .wall_ns = 9});
    struct thread *thread = profile_add_thread(profile, 0, 41, "worker");
    g_array_append_vals(thread->edges, edges, G_N_ELEMENTS(edges));
    g_array_append_vals(thread->paths, paths, G_N_ELEMENTS(paths));
    for (guint i = 0; i < thread->edges->len; i++) {
        struct edge *edge = &g_array_index(thread->edges, struct edge, i);
        edge->blocked_ns = edge->callee == A ? edge->tottime_ns / 2 : 0;
        edge->preempted_ns = edge->callee == B ? edge->tottime_ns / 10 : 0;
        edge->worktime_ns = edge->tottime_ns - edge->blocked_ns - edge->preempted_ns;
    }
    struct section *section = profile_add_section(profile, 0, "step");
    section->start_ns = 1;
    section->wall_ns = 35;
    g_array_append_vals(section->edges, &g_array_index(thread->edges, struct edge, 1), 3);
    profile_add_timer(profile, profile_add_timer(profile, NO_PARENT, "train", 1, 90), "load", 2,
                      30);
    profile_set_via(profile, F, LEAF, "qsort > msort");
    return profile;
}

uint32_t sample_add_callee(struct profile *profile, const char *func, uint64_t time_ns) {
    uint32_t id = add_function(profile, func);
    struct edge edge = {
        MAIN, id, 3, time_ns, 0, 3, time_ns, 3, .primitive_ns = time_ns, .worktime_ns = time_ns};
    struct path path = {0, id, 3, .tottime_ns = time_ns};
    struct thread *thread = profile_thread(profile, 0);
    struct edge *into_main = &g_array_index(thread->edges, struct edge, 0);
    into_main->cumtime_ns += time_ns;
    into_main->primitive_ns += time_ns;
    g_array_append_val(thread->edges, edge);
    g_array_append_val(thread->paths, path);
    return id;
}

struct profile *sample_with_timeline(struct profile *profile) {
    const struct thread *thread = profile_thread(profile, 0);
    const struct edge *outermost = &g_array_index(thread->edges, struct edge, 0);
    struct call call = {.function = outermost->callee,
                        .tid = thread->tid,
                        .duration_ns = outermost->cumtime_ns,
                        .worktime_ns = NOT_MEASURED,
                        .blocked_ns = NOT_MEASURED,
                        .preempted_ns = NOT_MEASURED};
    g_array_append_val(profile->timeline, call);
    profile_process(profile, 0)->timeline_least_ns = call.duration_ns;
    return profile;
}

void sample_save(struct profile *profile, const char *folder) {
    g_autoptr(GError) error = NULL;
    if (!folder_write(profile, folder, false, &error)) ck_abort_msg("%s", error->message);
    profile_free(profile);
}
