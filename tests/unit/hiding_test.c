// Tests --hide against what the same calls would have given had the hidden functions no hooks.
#include "report/model/hiding.h"

#include "report/model/paths.h"
#include "report/model/table.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// A run is written as calls with their callees in brackets, and each function is a letter. Those
// in lower case are to be hidden: `M(s(C)s)`. The nth call takes n * CALL_NS by itself.
enum { CALL_NS = 1000, DEEPEST = 64, ALL_DEPTHS = DEEPEST };

static const char *const lower_case[] = {"lower.h", NULL};

struct open_call {
    uint32_t function, path;
    bool is_primitive, opens_edge, has_hooks;
    uint64_t start_ns, self_ns;
};

struct recorder {
    struct profile *profile;
    bool skips_hidden;
    int kept_depth;  // of the paths
    struct open_call calls[DEEPEST];
    int depth;
    uint64_t now_ns, call_count;
};

static uint32_t function_named(struct profile *profile, char letter) {
    const char name[] = {letter, '\0'};
    struct function function = {
        .func = name, .signature = name, .file = g_ascii_islower(letter) ? "lower.h" : "upper.c"};
    return profile_add_function(profile, &function);
}

static uint32_t path_for(GArray *paths, uint32_t parent, uint32_t function) {
    for (guint i = 0; i < paths->len; i++) {
        struct path path = g_array_index(paths, struct path, i);
        if (path.parent == parent && path.function == function) return i;
    }
    struct path path = {.parent = parent, .function = function};
    return g_array_append_val(paths, path)->len - 1;
}

static struct open_call *innermost(struct recorder *recorder) {
    int depth = recorder->depth;
    while (!recorder->calls[depth].has_hooks) depth--;
    return &recorder->calls[depth];
}

static void enter(struct recorder *recorder, char letter) {
    struct open_call *caller = innermost(recorder);
    struct open_call call = {function_named(recorder->profile, letter),
                             caller->path,
                             .is_primitive = true,
                             .opens_edge = true,
                             .has_hooks = !recorder->skips_hidden || g_ascii_isupper(letter),
                             .start_ns = recorder->now_ns};
    uint32_t above = NO_FUNCTION;
    for (const struct open_call *open = recorder->calls; open <= caller; open++) {
        if (!open->has_hooks) continue;
        call.is_primitive &= open->function != call.function;
        call.opens_edge &= open->function != call.function || above != caller->function;
        above = open->function;
    }
    if (call.has_hooks && recorder->depth <= recorder->kept_depth) {
        call.path = path_for(profile_thread(recorder->profile, 0)->paths, caller->path,
                             recorder->depth < recorder->kept_depth ? call.function : NO_FUNCTION);
    }
    recorder->calls[++recorder->depth] = call;
    uint64_t self_ns = ++recorder->call_count * CALL_NS;
    innermost(recorder)->self_ns += self_ns;
    recorder->now_ns += self_ns;
}

static void leave(struct recorder *recorder) {
    struct open_call call = recorder->calls[recorder->depth--];
    if (!call.has_hooks) return;
    uint64_t total_ns = recorder->now_ns - call.start_ns;
    struct edge edge = {innermost(recorder)->function,
                        call.function,
                        .ncalls = 1,
                        .tottime_ns = call.self_ns,
                        .worktime_ns = call.self_ns / 2,
                        .blocked_ns = call.self_ns / 4,
                        .preempted_ns = call.self_ns / 4,
                        .overhead_ns = call.self_ns / 10,
                        .ccalls = call.opens_edge,
                        .cumtime_ns = call.opens_edge ? total_ns : 0,
                        .primitive_calls = call.is_primitive,
                        .primitive_ns = call.is_primitive ? total_ns : 0};
    struct thread *thread = profile_thread(recorder->profile, 0);
    struct path *path = &g_array_index(thread->paths, struct path, call.path);
    path->ncalls++;
    path->tottime_ns += call.self_ns;
#define ADD(id, member, ...) path->member += edge.member;
    EACH_PATH_MEASURE(ADD)
    g_array_append_val(thread->edges, edge);
}

// The profile has one thread, and a section that holds the same edges.
static struct profile *record(const char *run, bool skips_hidden, int kept_depth) {
    struct recorder recorder = {profile_new(), skips_hidden, kept_depth,
                                .calls = {{.path = NO_PARENT, .has_hooks = true}}};
    uint32_t process = profile_add_process(recorder.profile, &(struct process){.pid = 1});
    GArray *edges = profile_add_thread(recorder.profile, process, 1, "main")->edges;
    for (; *run; run++) {
        if (g_ascii_isalpha(*run)) enter(&recorder, *run);
        if (*run != '(' && run[1] != '(') leave(&recorder);
    }
    edges_combine(edges);
    g_array_append_vals(profile_add_section(recorder.profile, process, "all")->edges, edges->data,
                        edges->len);
    return recorder.profile;
}

static const char *describe_edges(const struct profile *profile, const GArray *edges) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        g_string_append_printf(text, "%s>%s primitive %lu %lu",
                               profile_function(profile, edge->caller)->func,
                               profile_function(profile, edge->callee)->func, edge->primitive_calls,
                               edge->primitive_ns);
        for (enum measure measure = 0; measure < MEASURES; measure++) {
            g_string_append_printf(text, " %s %lu", measures[measure].name,
                                   edge_amount(edge, measure));
        }
        g_string_append_c(text, '\n');
    }
    return keep(g_string_free(text, FALSE));
}

static const char *describe_paths(const struct profile *profile) {
    const GArray *paths = profile_thread(profile, 0)->paths;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < paths->len; i++) {
        struct path path = g_array_index(paths, struct path, i);
        g_string_append_printf(text, "%d>%s %lu %lu\n", (int)path.parent,
                               profile_function(profile, path.function)->func, path.ncalls,
                               path.tottime_ns);
    }
    return keep(g_string_free(text, FALSE));
}

// Few letters make for much recursion of every kind.
static const char *random_run(guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *run = g_string_new("M(");
    int depth = 1;
    for (int i = 0; i < 60; i++) {
        g_string_append_c(run, "ABCxyz"[g_rand_int_range(random, 0, 6)]);
        if (depth < 8 && g_rand_boolean(random)) {
            g_string_append_c(run, '(');
            depth++;
        } else if (depth > 1 && g_rand_boolean(random)) {
            g_string_append_c(run, ')');
            depth--;
        }
    }
    g_string_append_c(run, 'x');
    while (depth-- > 0) g_string_append_c(run, ')');
    return keep(g_string_free(run, FALSE));
}

START_TEST(with_paths_the_result_is_that_of_a_build_without_those_hooks) {
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(Profile) hidden = record(random_run(seed), false, ALL_DEPTHS);
        g_autoptr(Profile) unhooked = record(random_run(seed), true, ALL_DEPTHS);
        g_array_set_size(hidden->sections, 0);
        ck_assert(profile_hide(hidden, lower_case));
        ck_assert_str_eq(describe_edges(hidden, profile_thread(hidden, 0)->edges),
                         describe_edges(unhooked, profile_thread(unhooked, 0)->edges));
        ck_assert_str_eq(describe_paths(hidden), describe_paths(unhooked));
    }
}

static void assert_edges_are_sound(const struct table *table, const struct row *row) {
    for (const struct edge *edge = row->callers; edge < row->callers + row->caller_count; edge++) {
        ck_assert_str_ne(profile_function(table->profile, edge->caller)->file, "lower.h");
        ck_assert_uint_le(edge->primitive_calls, edge->ccalls);
        ck_assert_uint_le(edge->ccalls, edge->ncalls);
        ck_assert_uint_le(edge->overhead_ns, edge->tottime_ns);
        ck_assert_uint_le(edge->tottime_ns, edge->cumtime_ns);
        ck_assert_uint_le(edge->cumtime_ns, row->cumtime_ns);
    }
}

static void assert_only_self_times_differ(const struct profile *hidden,
                                          const struct profile *unhooked, enum scope_kind kind) {
    g_autoptr(Table) table = table_new(hidden, (struct scope){kind, 0});
    g_autoptr(Table) truth = table_new(unhooked, (struct scope){kind, 0});
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        ck_assert_uint_eq(table_total(table, measure), table_total(truth, measure));
    }
    ck_assert_uint_eq(table->rows->len, truth->rows->len);
    for (guint i = 0; i < table->rows->len; i++) {
        const struct row *row = table_row(table, i);
        ck_assert_uint_eq(row->ncalls, table_row(truth, i)->ncalls);
        ck_assert_uint_eq(row->ccalls, table_row(truth, i)->ccalls);
        ck_assert_uint_eq(row->cumtime_ns, table_row(truth, i)->cumtime_ns);
        assert_edges_are_sound(table, row);
    }
}

START_TEST(with_few_paths_or_none_no_time_is_lost_or_doubled) {
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(Profile) hidden = record(random_run(seed), false, (int)seed % 6);
        g_autoptr(Profile) unhooked = record(random_run(seed), true, ALL_DEPTHS);
        profile_hide(hidden, lower_case);
        assert_only_self_times_differ(hidden, unhooked, SCOPE_THREAD);
        assert_only_self_times_differ(hidden, unhooked, SCOPE_SECTION);
        struct path_weight paths = paths_total(profile_thread(hidden, 0));
        ck_assert_uint_eq(paths.ncalls, paths_total(profile_thread(unhooked, 0)).ncalls);
        ck_assert_uint_eq(paths.time_ns, paths_total(profile_thread(unhooked, 0)).time_ns);
    }
}

static struct row row_of(struct profile *profile, enum scope_kind kind, const char *func) {
    g_autoptr(Table) table = table_new(profile, (struct scope){kind, 0});
    for (guint i = 0; i < table->rows->len; i++) {
        const struct row *row = table_row(table, i);
        if (g_str_equal(profile_function(profile, row->function)->func, func)) return *row;
    }
    ck_abort_msg("%s has no row", func);
}

START_TEST(a_section_shares_by_time_what_paths_place_exactly) {
    // A spends 3 + 4 in x and y, and B spends 6 in x alone.
    g_autoptr(Profile) profile = record("M(A(x(y))B(xC))", false, ALL_DEPTHS);
    ck_assert(!profile_hide(profile, lower_case));
    ck_assert_uint_eq(row_of(profile, SCOPE_THREAD, "A").tottime_ns, 2000 + 3000 + 4000);
    ck_assert_uint_eq(row_of(profile, SCOPE_SECTION, "A").tottime_ns, 2000 + 3000 + 2154);
    ck_assert_uint_eq(row_of(profile, SCOPE_SECTION, "B").tottime_ns, 5000 + 6000 + 1846);
}

START_TEST(hidden_functions_with_no_caller_share_one_row) {
    g_autoptr(Profile) profile = record("x(y(A(z)))y", false, ALL_DEPTHS);
    profile_hide(profile, lower_case);
    for (enum scope_kind kind = SCOPE_THREAD; kind <= SCOPE_SECTION; kind++) {
        struct row row = row_of(profile, kind, HIDDEN_STAND_IN);
        ck_assert_uint_eq(row.ncalls, 2);
        ck_assert_uint_eq(row.cumtime_ns, 15000);
        ck_assert_uint_eq(row.tottime_ns + row_of(profile, kind, "A").tottime_ns, 15000);
    }
    ck_assert_str_eq(describe_paths(profile), "-1>[hidden] 2 8000\n0>A 1 7000\n");
}

START_TEST(unmeasured_calls_stay_unmeasured_and_spoil_no_others) {
    g_autoptr(Profile) profile = record("M(x(A)y)", false, ALL_DEPTHS);
    GArray *edges = profile_section(profile, 0)->edges;
    for (guint i = 0; i < edges->len; i++) {
        struct edge *edge = &g_array_index(edges, struct edge, i);
        if (edge->caller == NO_FUNCTION) continue;
        edge->ncalls = edge->ccalls = edge->primitive_calls = NOT_MEASURED;
    }
    profile_hide(profile, lower_case);
    ck_assert_uint_eq(row_of(profile, SCOPE_SECTION, "M").ncalls, 1);
    ck_assert_uint_eq(row_of(profile, SCOPE_SECTION, "M").tottime_ns, 7000);
    ck_assert_uint_eq(row_of(profile, SCOPE_SECTION, "A").ncalls, NOT_MEASURED);
    ck_assert_uint_eq(row_of(profile, SCOPE_SECTION, "A").cumtime_ns, 3000);
}

SUITE(hiding) {
    tcase_add_test(tests, with_paths_the_result_is_that_of_a_build_without_those_hooks);
    tcase_add_test(tests, with_few_paths_or_none_no_time_is_lost_or_doubled);
    tcase_add_test(tests, a_section_shares_by_time_what_paths_place_exactly);
    tcase_add_test(tests, hidden_functions_with_no_caller_share_one_row);
    tcase_add_test(tests, unmeasured_calls_stay_unmeasured_and_spoil_no_others);
}
