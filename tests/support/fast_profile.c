// Builds the profile that fast_profile.h describes.
#include "tests/support/fast_profile.h"

#include <check.h>

#include "report/model/lines.h"
#include "tests/support/shell.h"

#define MS UINT64_C(1000000)
#define UNCOUNTED NOT_MEASURED

enum { MAIN = 1, WORK, COMPARE_ITEMS, TINY, QSORT, MEMCPY, KERNEL };

// Each is an edge. Those with time are paths too, and come first.
static const struct {
    uint32_t parent, function;
    uint64_t ncalls, self_ms, total_ms;
} calls[] = {
    {NO_PARENT, MAIN, 1, 10, 1000},  {0, WORK, 6, 400, 500},
    {1, MEMCPY, UNCOUNTED, 90, 100}, {2, KERNEL, UNCOUNTED, 10, 10},
    {0, QSORT, UNCOUNTED, 100, 300}, {4, COMPARE_ITEMS, 5000, 200, 200},
    {0, MEMCPY, UNCOUNTED, 30, 30},  {0, COMPARE_ITEMS, UNCOUNTED, 60, 160},
    {7, WORK, 2, 100, 100},          {4, TINY, 7, 0, 0},
};

static void add_function(struct profile *profile, const char *func, const char *file, uint32_t line,
                         const char *module) {
    struct function function = {func, func,   *module ? func : "", file,
                                line, module, .build_id = ""};
    profile_add_function(profile, &function);
}

static void add_calls(struct thread *thread, bool hooks) {
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        uint64_t self_ns = calls[i].self_ms * MS, total_ns = calls[i].total_ms * MS;
        struct edge edge = {
            .caller = calls[i].parent == NO_PARENT ? NO_FUNCTION : calls[calls[i].parent].function,
            .callee = calls[i].function,
            .ncalls = hooks ? calls[i].ncalls : UNCOUNTED,
            .ccalls = UNCOUNTED,
            .primitive_calls = UNCOUNTED,
            .tottime_ns = self_ns,
            .worktime_ns = self_ns,
            .cumtime_ns = total_ns,
            .primitive_ns = total_ns,
        };
        g_array_append_val(thread->edges, edge);
        struct path path = {calls[i].parent, calls[i].function, UNCOUNTED, .tottime_ns = self_ns};
        if (total_ns > 0) g_array_append_val(thread->paths, path);
    }
    edges_combine(thread->edges);
}

static void add_lines(struct profile *profile, const char *source, const char *header) {
    write_file(source,
               "#include \"inline.h\"\nint main(void);\nvoid work(void) {\n"
               "\tsum += left *\tright;\n    -count;\n}\nint compare(void) {\n"
               "    return \"caf\xc3\xa9\"[0];\n}\n");
    write_file(header, "static void step(void) {\n    state ^= state << 13;\n}\n");
    int64_t built_ns = (g_get_real_time() + G_USEC_PER_SEC) * 1000;
    const struct source_line lines[] = {
        {WORK, 5, source, 50 * MS, built_ns},  {WORK, 4, source, 100 * MS, built_ns},
        {WORK, 2, header, 120 * MS, built_ns}, {COMPARE_ITEMS, 8, source, 260 * MS, built_ns},
        {WORK, 4, source, 200 * MS, built_ns},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) profile_add_line(profile, &lines[i]);
    profile_combine_lines(profile);
}

struct profile *fast_profile(bool hooks) {
    struct profile *profile = profile_new();
    profile_set_run(profile, &(struct run){"./app", "exited 0", "fast", .wall_ns = 1000 * MS,
                                           .samples = 2000, .lost_samples = 3, .cut_stacks = 1});
    g_autofree char *source = g_canonicalize_filename("app.c", NULL);
    g_autofree char *header = g_canonicalize_filename("inline.h", NULL);
    add_function(profile, "main", source, 2, "app");
    add_function(profile, "work", source, 3, "app");
    add_function(profile, "compare", source, 7, "app");
    add_function(profile, "tiny", source, 9, "app");
    add_function(profile, "qsort", "", 0, "libc.so.6");
    add_function(profile, "memcpy", "", 0, "libc.so.6");
    add_function(profile, "[kernel]", "", 0, "");
    struct process process = {40, 0, "node", "./app", "exited 0", .wall_ns = 1000 * MS};
    add_calls(profile_add_thread(profile, profile_add_process(profile, &process), 40, "app"),
              hooks);
    add_lines(profile, source, header);
    return profile;
}

struct edge *fast_profile_edge(const struct profile *profile, const char *caller,
                               const char *callee) {
    GArray *edges = profile_thread(profile, 0)->edges;
    for (guint i = 0; i < edges->len; i++) {
        struct edge *edge = &g_array_index(edges, struct edge, i);
        if (g_str_equal(profile_function(profile, edge->caller)->func, caller) &&
            g_str_equal(profile_function(profile, edge->callee)->func, callee)) {
            return edge;
        }
    }
    ck_abort_msg("%s does not call %s", caller, callee);
}
