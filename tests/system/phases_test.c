// The timer tree and stopwatches, in real programs.
#include <jansson.h>
#include <signal.h>

#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

// ODD_NAME of cases.h, once it is valid UTF-8.
#define ODD_TAIL "\xc3\xa9\\xff\\xc0\\x80\\xed\\xa0\\x80\\xf4\\x90\\x80\\x80\\xe2\\x82"
#define ODD_NAME "../\"a\\\n\x01" ODD_TAIL

static const char *run_case(const char *source, const char *options, const char *name) {
    variant_build(GCC_O2, source, "", "app");
    return shell_ok("callprof run -q -o prof %s -- ./app %s", options, name);
}

static const char *run_tree(const char *name) {
    return run_case("phases/tree.c", "", name);
}

static const char *timers(void) {
    return query_text("prof", "SELECT parent, substr(name, 1, 20), count FROM timers");
}

static const char *warnings(void) {
    return query_text("prof", "SELECT message FROM warnings");
}

static json_t *parse(const char *text) {
    json_error_t error;
    json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(json, "%s in: %.1500s", error.text, text);
    return json;
}

static json_t *child(const json_t *node, size_t index) {
    return json_array_get(json_object_get(node, "children"), index);
}

static double number(const json_t *node, const char *key) {
    return json_number_value(json_object_get(node, key));
}

static const char *replace(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return keep(g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL));
}

static const char *without_times(const char *json) {
    json_auto_t *tree = parse(json);
    return replace(keep(json_dumps(tree, 0)), ", \"(total|self)\": [-+.e0-9]+", "");
}

START_TEST(phases_nest_by_name_and_the_program_sees_the_same_tree) {
    const char *in_program = run_tree("nests");
    const char *in_file = read_file("prof/timers.json");
    ck_assert(
        g_str_has_prefix(timers(), "0|train|2\n1|step|2\n0|eval|4\n3|step|4\n3|queue|1\n0|../"));
    ck_assert_str_eq(without_times(in_program), without_times(in_file));
    json_auto_t *root = parse(_i ? in_program : in_file);
    ck_assert_str_eq(json_string_value(json_object_get(child(root, 2), "name")), ODD_NAME);
    ck_assert_double_eq(number(child(child(root, 1), 1), "total"), 0.25);
    json_t *train = child(root, 0);
    ck_assert_double_eq_tol(number(train, "self"),
                            number(train, "total") - number(child(train, 0), "total"), 1e-12);
    assert_profile("prof", "warnings=0");
}

START_TEST(phases_take_wall_time_under_every_clock) {
    const char *clock = (const char *[]){"wall", "monotonic", "cpu", "sampled"}[_i];
    json_auto_t *in_program =
        parse(run_case("phases/tree.c", keep(g_strconcat("--clock ", clock, NULL)), "sleeps"));
    json_auto_t *in_file = parse(read_file("prof/timers.json"));
    for (int i = 0; i < 2; i++) {
        json_t *root = i ? in_file : in_program;
        ck_assert_double_ge(number(child(root, 0), "total"), 0.049);
        ck_assert_double_le(number(child(root, 0), "total"), number(root, "total"));
    }
}

START_TEST(each_misuse_is_counted_and_reported) {
    run_tree("misuses");
    ck_assert_str_eq(timers(),
                     "0|scope|1\n1|forgotten|1\n0|(null)|1\n0|éééééééééééééééééééé|2\n0|last|1");
    ck_assert_uint_eq(query_number("prof", "SELECT max(length(name)) FROM timers"), 511);
    assert_contains(warnings(), "no phase open, 2 times");
    assert_contains(warnings(), "null name, 1 time");
    assert_contains(warnings(), "too long, 2 times");
    assert_contains(warnings(), "out of range, 3 times");
    assert_contains(warnings(), "'forgotten' was left open, 1 time");
    assert_contains(warnings(), "'last' was left open, 1 time");
    assert_profile("prof", "warnings=6");
}

START_TEST(an_end_closes_the_scopes_that_a_longjmp_skipped) {
    run_tree("jumps");
    ck_assert_str_eq(timers(), "0|outer|1\n1|skipped|1\n0|after|1");
    assert_contains(warnings(), "'skipped' was left open");
}

START_TEST(the_tree_survives_a_kill_even_unobserved) {
    variant_build(GCC_O2, "phases/tree.c", "", "app");
    const char *launcher =
        (const char *[]){"callprof run -o prof --", "env LD_PRELOAD=$LIBCALLPROF",
                         "env CALLPROF_CLOCK=cpu LD_PRELOAD=$LIBCALLPROF"}[_i];
    ck_assert_int_eq(shell("%s ./app is_killed", launcher).status, 128 + SIGKILL);
    if (_i) shell_ok("callprof report callprof-app-* --format profile -o prof");
    ck_assert_str_eq(timers(), "0|is_killed|1\n1|done|1");
    ck_assert_uint_ge(query_number("prof", "SELECT max(total_ns) FROM timers"), 49000000);
    assert_contains(warnings(), "'is_killed' was left open");
}

START_TEST(threads_add_up_by_name) {
    run_tree("threads");
    ck_assert_str_eq(timers(), "0|threads|1\n0|work|4\n2|even|200000\n2|odd|200000\n0|abandoned|1");
    assert_contains(warnings(), "'abandoned' was left open");
}

// For a program that checks that its memory stays the same, as a timeline's does only once full.
static void leave_out_the_timeline(void) {
    g_setenv("CALLPROF_CLOCK", "cpu", TRUE);
}

START_TEST(short_threads_hand_their_trees_on) {
    leave_out_the_timeline();
    run_tree("short_threads");
    ck_assert_str_eq(timers(), "0|work|12000\n1|even|12000\n1|odd|12000");
}

START_TEST(a_fork_counts_nothing_twice) {
    run_tree("forks");
    ck_assert_str_eq(
        query_text("prof", "SELECT name, count, parent = 0 FROM timers ORDER BY name"),
        "after|2|0\nbefore|1|1\nboth|1|0\nchild|1|0\nnever_ended_in_child|1|1\nparent|1|0");
    assert_profile("prof", "processes=2 warnings=0");
}

START_TEST(the_tree_has_no_cap_on_depth_or_width) {
    assert_contains(run_tree("deep_and_wide"), "]}]}, {\"name\": \"wide0\"");
    ck_assert_str_eq(query_text("prof", "SELECT count(*), sum(count) FROM timers"),
                     "100000|150000");
    assert_contains(shell_ok("callprof report prof --format timers"), "[50000] deep\n");
}

START_TEST(a_signal_handlers_phases_all_count) {
    uint64_t steps = g_ascii_strtoull(run_tree("signals"), NULL, 10);
    ck_assert_uint_eq(query_number("prof", "SELECT sum(count) FROM timers"), steps);
    ck_assert_uint_le(query_number("prof", "SELECT count(*) FROM timers"), 2);
    assert_profile("prof", "warnings=0");
}

START_TEST(phases_that_find_no_memory_are_counted_and_still_take_their_ends) {
    run_tree("runs_out_of_memory");
    uint64_t kept = query_number("prof", "SELECT sum(count) FROM timers");
    assert_contains(warnings(), keep(g_strdup_printf(" %d of the phases", 10002 - (int)kept)));
    assert_lacks(warnings(), "open");
    ck_assert_str_eq(query_text("prof", "SELECT name FROM timers WHERE parent = 0"),
                     "outer\nafter");
}

static const char *run_stopwatches(const char *name) {
    return run_case("phases/stopwatches.c", "", name);
}

START_TEST(a_stopwatch_has_three_forms_a_total_and_a_reset) {
    ck_assert_str_eq(
        run_stopwatches("forms"),
        "setup=3.21s | run=25.30s | setup=1.00s\n"
        "[{\"name\": \"setup\", \"elapsed_s\": 3.214}, {\"name\": \"run\", \"elapsed_s\": 25.296},"
        " {\"name\": \"setup\", \"elapsed_s\": 1.0}]\n"
        "{\"setup\": 4.214, \"run\": 25.296}\n"
        "29.51\n\n[]\n{}\n");
    ck_assert_str_eq(timers(), "0|setup|2\n0|run|1");
}

START_TEST(repeats_stay_apart_except_in_the_flat_form) {
    g_auto(GStrv) forms = g_strsplit(run_stopwatches("nests"), "\n", 0);
    ck_assert_str_eq(replace(forms[0], "=[0-9.]+s", ""), "a { b { c } } | a { b { c } } | a.b.c");
    json_auto_t *tree = parse(forms[1]);
    ck_assert_uint_eq(json_array_size(tree), 3);
    ck_assert_double_eq(number(child(child(json_array_get(tree, 1), 0), 0), "elapsed_s"), 1);
    json_auto_t *flat = parse(forms[2]);
    ck_assert_uint_eq(json_object_size(flat), 3);
    ck_assert_double_eq(number(flat, "a.b.c"), 2.5);
}

START_TEST(any_name_gives_valid_text_in_each_form) {
    g_auto(GStrv) forms = g_strsplit(run_stopwatches("odd_name"), "\n", 0);
    ck_assert_str_eq(forms[0], "../\"a\\\\x0a\\x01" ODD_TAIL "=1.00s");
    json_auto_t *tree = parse(forms[1]);
    ck_assert_str_eq(json_string_value(json_object_get(json_array_get(tree, 0), "name")), ODD_NAME);
    json_auto_t *flat = parse(forms[2]);
    ck_assert_double_eq(number(flat, ODD_NAME), 1);
}

START_TEST(threads_can_share_and_reset_one_stopwatch) {
    json_auto_t *flat = parse(run_stopwatches("crowd"));
    ck_assert_uint_eq(json_object_size(flat), 2);
    ck_assert_double_eq(number(flat, "job.queue"), 8000);
}

// Each case of stopwatches.c, and the summary that it prints, without the times.
static const char *const summaries[][2] = {
    {"short_buffers", "queue\n"},
    {"open_phase", "open_phase\n"},
    {"workers", "run { plan queue serve { disk } check } | queue | serve { disk }\n"},
    {"handed_over", "own { queue } | serve { disk }\n"},
    {"rebinds", "outer { inner }\n"},
    {"freed_in_use", "kept\n"},
    {"forks", "forks { child }\nforks { parent }\n"},
    {"many_episodes", "episode { step }\n"},
};

START_TEST(each_phase_lands_in_the_right_place_in_a_stopwatch) {
    if (g_str_equal(summaries[_i][0], "many_episodes")) leave_out_the_timeline();
    ck_assert_str_eq(replace(run_stopwatches(summaries[_i][0]), "=[0-9.]+s", ""), summaries[_i][1]);
    assert_profile("prof", "warnings=0");
}

SUITE(phases) {
    tcase_add_loop_test(tests, phases_nest_by_name_and_the_program_sees_the_same_tree, 0, 2);
    tcase_add_loop_test(tests, phases_take_wall_time_under_every_clock, 0, 4);
    tcase_add_test(tests, each_misuse_is_counted_and_reported);
    tcase_add_test(tests, an_end_closes_the_scopes_that_a_longjmp_skipped);
    tcase_add_loop_test(tests, the_tree_survives_a_kill_even_unobserved, 0, 3);
    tcase_add_test(tests, threads_add_up_by_name);
    tcase_add_test(tests, short_threads_hand_their_trees_on);
    tcase_add_test(tests, a_fork_counts_nothing_twice);
    tcase_add_test(tests, the_tree_has_no_cap_on_depth_or_width);
    tcase_add_test(tests, a_signal_handlers_phases_all_count);
    tcase_add_test(tests, phases_that_find_no_memory_are_counted_and_still_take_their_ends);
    tcase_add_test(tests, a_stopwatch_has_three_forms_a_total_and_a_reset);
    tcase_add_test(tests, repeats_stay_apart_except_in_the_flat_form);
    tcase_add_test(tests, any_name_gives_valid_text_in_each_form);
    tcase_add_test(tests, threads_can_share_and_reset_one_stopwatch);
    tcase_add_loop_test(tests, each_phase_lands_in_the_right_place_in_a_stopwatch, 0,
                        G_N_ELEMENTS(summaries));
}
