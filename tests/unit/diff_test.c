// Tests `callprof diff` on profiles with known figures: matching, the gate and the formats.
#include "tests/support/csv_table.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Each of `functions` is `name,calls[,file[,module[,flags]]]`, and spaces part them. A call takes
// 1 us. The flags are t for throttled and n for nameless.
static struct profile *profile_of(const char *functions, const char *build_id) {
    struct profile *profile = profile_new();
    profile_set_run(profile, &(struct run){"./app", "exited 0", .clock = "wall"});
    profile_add_process(profile,
                        &(struct process){40, NO_RANK, "node1", "./app", "exited 0", .wall_ns = 9});
    struct thread *thread = profile_add_thread(profile, 0, 41, "app");
    g_auto(GStrv) words = g_strsplit(functions, " ", -1);
    for (guint i = 0; words[i]; i++) {
        g_auto(GStrv) parts = g_strsplit(keep(g_strconcat(words[i], ",,,", NULL)), ",", -1);
        struct function function = {.func = parts[0],
                                    .signature = parts[0],
                                    .linkage = strchr(parts[4], 'n') ? "" : parts[0],
                                    .file = parts[2],
                                    .module = *parts[3] ? parts[3] : "app",
                                    .build_id = build_id,
                                    .offset = i,
                                    .throttled = strchr(parts[4], 't')};
        uint64_t calls = g_ascii_strtoull(parts[1], NULL, 10), time = 1000 * calls;
        uint32_t id = profile_add_function(profile, &function);
        struct edge edge = {NO_FUNCTION,         id, calls, time, 0, calls, time, calls,
                            .primitive_ns = time};
        g_array_append_val(thread->edges, edge);
    }
    return profile;
}

static void save_pair(const char *old, const char *new) {
    sample_save(profile_of(old, "0a"), "old");
    sample_save(profile_of(new, "0b"), "new");
}

// The rows of the CSV, as `func:old>new`.
static const char *compared_calls(void) {
    struct csv_table table =
        csv_table_parse(shell_ok("callprof diff old new --metric ncalls --format csv"), ',');
    GString *rows = g_string_new(NULL);
    for (int i = 0; i < table.rows; i++) {
        g_string_append_printf(rows, "%s%s:%s>%s", i ? " " : "", csv_cell(table, i, "func"),
                               csv_cell(table, i, "ncalls_old"), csv_cell(table, i, "ncalls_new"));
    }
    return keep(g_string_free(rows, FALSE));
}

static const char *const matchings[][3] = {
    // The largest change is first, whichever way it goes.
    {"a,5 b,50 gone,7", "a,6 b,10 fresh,9", "b:50>10 fresh:0>9 gone:7>0 a:5>6"},
    // Other checkouts, with namesakes in files and folders of their own.
    {"f,1,/x/a.c f,20,/x/b.c", "f,22,/y/z/b.c f,2,/y/z/a.c", "f:20>22 f:1>2"},
    {"f,1,/x/u.c f,20,/x/net/u.c", "f,22,/y/net/u.c f,2,/y/u.c", "f:20>22 f:1>2"},
    {"f,1,/x/u.c f,20,/x/net/u.c", "f,2,/y/u.c", "f:20>0 f:1>2"},
    {"f,1,a.c f,20,b.c", "f,22,/y/b.c f,2,/y/a.c", "f:20>22 f:1>2"},
    {"f,1,/x/a.c f,20,/x/b.c", "f,1,/x/a.c f,30,/x/ab.c", "f:0>30 f:20>0 f:1>1"},
    // Moved to another file, or into a library; but not both.
    {"f,1,/x/a.c", "f,2,/x/b.c", "f:1>2"},
    {"g,1 f,1,/x/a.c", "g,1 f,2,/x/a.c,libf.so", "f:1>2 g:1>1"},
    {"g,1 f,1,/x/a.c", "g,1 f,2,/x/b.c,libf.so", "f:0>2 f:1>0 g:1>1"},
    // Built without -g on one side.
    {"f,1,/x/a.c f,20,/x/b.c", "f,2 f,22", "f:21>24"},
    // A header's static function in two units.
    {"f,1,/x/a.h f,2,/x/a.h", "f,4,/x/a.h", "f:3>4"},
    // Renamed modules.
    {"main,1,,app-old f,3,,app-old", "main,1,,app-new f,4,,app-new", "f:3>4 main:1>1"},
    {"f,1,,liba.so.1 f,20,,libb-1.0.so", "f,22,,libb-1.1.so f,2,,liba.so.2", "f:20>22 f:1>2"},
    {"f,1,,one f,20,,two", "f,22,,two f,2,,one", "f:20>22 f:1>2"},
    // Equal offsets in different builds mean nothing.
    {"app+0x0,1,,,n app+0x1,2,,,n", "app+0x0,9,,,n", "(unnamed functions):3>9"},
};

// More of them than any one is compared with, and their names are in another order afterwards.
START_TEST(many_renamed_modules_each_find_their_own_successor) {
    enum { MODULES = 60 };
    g_autoptr(GString) old = g_string_new("main,1"), new = g_string_new("main,1");
    for (int i = 0; i < MODULES; i++) {
        int renamed = i * 7 % MODULES;
        g_string_append_printf(old, " shared,%d,/x/s.c,old%d own%d,1,/x/o.c,old%d", i + 1, i, i, i);
        g_string_append_printf(new, " shared,%d,/y/s.c,new%d own%d,1,/y/o.c,new%d", i + 1, renamed,
                               i, renamed);
    }
    save_pair(old->str, new->str);
    const char *rows = keep(g_strconcat(compared_calls(), " ", NULL));
    for (int i = 1; i <= MODULES; i++) {
        assert_contains(rows, keep(g_strdup_printf("shared:%d>%d ", i, i)));
    }
}

START_TEST(functions_are_matched_across_builds) {
    save_pair(matchings[_i][0], matchings[_i][1]);
    ck_assert_str_eq(compared_calls(), matchings[_i][2]);
}

START_TEST(nameless_functions_of_one_build_are_matched_by_offset) {
    sample_save(profile_of("a+0x0,1,,a,n a+0x1,20,,a,n", "0a"), "old");
    sample_save(profile_of("b+0x0,2,,b,n parse,22,/x/a.c,b", "0a"), "new");
    ck_assert_str_eq(compared_calls(), "parse:20>22 b+0x0:1>2");
}

START_TEST(summed_functions_that_call_each_other_count_their_time_once) {
    struct profile *old = profile_of("~T,1 ~T,1", "0a");
    struct edge *edges = &g_array_index(profile_thread(old, 0)->edges, struct edge, 0);
    edges[1].caller = edges[0].callee;
    edges[0].cumtime_ns = edges[0].primitive_ns = 2000;
    sample_save(old, "old");
    struct csv_table table = csv_table_parse(shell_ok("callprof diff old old --format csv"), ',');
    ck_assert_uint_eq(csv_nanoseconds(table, 0, "cumtime_old"), 2000);
    ck_assert_uint_eq(csv_count(table, 0, "ncalls_old"), 2);
}

static const struct {
    const char *old, *new, *options;
    int status;
    const char *message;
} gates[] = {
    {"f,100", "f,102", "2%", 0, "Passed"},
    {"f,100", "f,103", "2%", 1, "f (app): 100 to 103, +3.0%"},
    {"f,1000", "f,1007", "' 0.7 %'", 0, "above 0.7%"},
    {"f,1000", "f,1001", "0", 1, "1000 to 1001"},
    {"f,100 g,5", "f,1", "0%", 0, "Passed"},
    {"f,1000 g,1", "f,10 g,2", "2% --top 1", 1, "g (app): 1 to 2"},
    {"f,100 g,1", "f,100 g,50", "2% --match F", 0, "Passed"},
    {"f,100", "f,100", "2% --match typo", 2, "no function's name holds 'typo'"},
    {"f,100", "f,100 g,2", "2%", 0, "Passed"},
    {"f,100", "f,50 g,3", "2%", 1, "g (app): 0 to 3, new"},
    {"f,100", "f,100 g,2 h,2", "2%", 1, "(all functions): 100 to 104"},
    {"f,100,,,t", "f,200,,,t", "2%", 2, "1 throttled function could not be judged"},
    {"f,100", "f,50,,,t", "2%", 2, "1 throttled function could not be judged"},
    {"f,100,,,t g,5", "f,100,,,t g,5", "2% --match g", 0, "Passed"},
    {"f,100", "f,200,,,t", "2%", 1, "100 to 200"},
    {"f,100", "", "2%", 2, "the new profile has no calls"},
    {"f,1000 g,1", "f,1000 g,5", "2% --metric self", 0, "Passed"},
    {"f,1000", "f,1100", "2% --metric tottime", 1, "1.00 ms to 1.10 ms"},
};

START_TEST(the_gate_trips_on_a_proven_rise_above_the_threshold) {
    save_pair(gates[_i].old, gates[_i].new);
    struct outcome outcome = shell("callprof diff old new --fail-above %s", gates[_i].options);
    assert_contains(outcome.err, gates[_i].message);
    ck_assert_int_eq(outcome.status, gates[_i].status);
}

START_TEST(unlike_runs_get_warnings_and_lost_calls_no_verdict) {
    sample_save(profile_of("f,1 a,1 b,1", "0a"), "old");
    struct profile *new = profile_of("f,1 c,1 d,1", "0b");
    profile_set_run(new, &(struct run){"./app", "exited 3", "cpu", true, true, .lost_calls = 7});
    sample_save(new, "new");
    struct outcome outcome = shell("callprof diff old new");
    ck_assert_int_eq(outcome.status, 0);
    const char *const warnings[] = {
        "clocks (wall and cpu)", "--throttle", "--only", "exited 3", "7 calls were lost",
        "Little matched: 1 of 3"};
    for (size_t i = 0; i < G_N_ELEMENTS(warnings); i++) assert_contains(outcome.err, warnings[i]);
    outcome = shell("callprof diff old new --fail-above 500%%");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "the new profile lost calls");
    ck_assert_str_eq(shell("callprof diff old old").err, "");
}

// Options, and a part of what they print.
static const char *const outputs[][2] = {
    {"", "From old to new: calls 15 to 13, -13.3%"},
    {"", "4 functions: 1 changed, 1 new, 1 vanished, 1 with the same tottime."},
    {"| tr -s ' '", "4.00 us - -4.00 us vanished -4 -4.00 us gone app"},
    {"--top 1", "Showing 1 of 3 rows"},
    {"--match zzz", "No function's name holds 'zzz'"},
    {"--format CSV", "\"f\",\"\",10,5,-5,10,5,-5,0.000010000,0.000005000,-0.000005000,"},
    {"--format csv --decimal-comma", ";0,000005000;-0,000005000;"},
    {"--format csv", "\"'=a|<b>\",\"new\",0,7,7,"},
    {"--format markdown -o d.md; cat d.md", "| new | +7 | +7.00 us | `=a\\|<b>` | `app` |"},
    {"--format markdown --fail-above 2% || true", "Failed: ncalls rose by more than 2%"},
};

START_TEST(each_format_shows_the_changes) {
    save_pair("f,10 gone,4 same,1", "f,5 =a|<b>,7 same,1");
    const char *out = shell_ok("callprof diff old new %s", outputs[_i][0]);
    assert_contains(out, outputs[_i][1]);
}

static const char *const mistakes[][2] = {
    {"old", "name two profiles"},
    {"old missing -o out", "missing: No such file"},
    {"old new --metric func", "--metric needs"},
    {"old new --fail-above -2%", "needs a percentage"},
    {"old new --fail-above 2,5%", "needs a percentage"},
    {"old new --fail-above %", "needs a percentage"},
    {"old new --format dot", "choose text, csv, markdown or html"},
    {"old new -o old/profile.db", "will not replace"},
    {"old new > /dev/full", "No space left"},
};

START_TEST(mistakes_exit_2_and_name_the_cause) {
    save_pair("f,1", "f,2");
    struct outcome outcome = shell("callprof diff %s", mistakes[_i][0]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, mistakes[_i][1]);
    ck_assert(!g_file_test("out", G_FILE_TEST_EXISTS));
}

SUITE(diff) {
    tcase_add_test(tests, many_renamed_modules_each_find_their_own_successor);
    tcase_add_loop_test(tests, functions_are_matched_across_builds, 0, G_N_ELEMENTS(matchings));
    tcase_add_test(tests, nameless_functions_of_one_build_are_matched_by_offset);
    tcase_add_test(tests, summed_functions_that_call_each_other_count_their_time_once);
    tcase_add_loop_test(tests, the_gate_trips_on_a_proven_rise_above_the_threshold, 0,
                        G_N_ELEMENTS(gates));
    tcase_add_test(tests, unlike_runs_get_warnings_and_lost_calls_no_verdict);
    tcase_add_loop_test(tests, each_format_shows_the_changes, 0, G_N_ELEMENTS(outputs));
    tcase_add_loop_test(tests, mistakes_exit_2_and_name_the_cause, 0, G_N_ELEMENTS(mistakes));
}
