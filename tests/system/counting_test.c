// The counts and callers of `callprof run --fast`. The scenarios have variants for it too.
#include <signal.h>

#include "preload/shared/counting_layout.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

static struct outcome run(int variant, const char *source, const char *flags, const char *words) {
    variant_build(variant, source, flags, "app");
    struct outcome outcome =
        variant_run_with(variant, "--fast", keep(g_strconcat("./app ", words, NULL)));
    if (g_str_equal(query_text("prof", "SELECT clock FROM run"), "sampled"))
        skip_test("perf events");
    return outcome;
}

// A busy machine can cost samples, which is no matter here.
static const char *warning_kinds(void) {
    return query_text("prof",
                      "SELECT kind FROM warnings WHERE kind != 'missed_samples' ORDER BY kind");
}

START_TEST(exit_hooks_are_cancelled_under_running_threads) {
    struct outcome outcome = run(_i, "modes/hot.c", "", "threads fork");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.out, "patched read-only");
    assert_profile("prof", "work>one_round=250 one_round>hot=5000000 hot>rare=250");
    ck_assert_str_eq(warning_kinds(), "");
}

START_TEST(counts_are_whole_where_code_may_not_be_changed) {
    struct outcome outcome = run(_i, "modes/hot.c", "", "refuse");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.out, "intact read-only");
    assert_profile("prof", "one_round>hot=1000000 hot>rare=50");
    ck_assert_str_eq(warning_kinds(), "unpatched_hooks");
}

START_TEST(the_entry_stub_loses_its_jump_only_where_it_counts) {
    assert_contains(run(GCC_AFTER_INLINING, "counting/stub_jump.c", "", "").out, "runs on");
    assert_profile("prof", "main>step=100000");
    assert_contains(shell_ok("callprof run -q --throttle -o timed -- ./app"), "jumps");
}

START_TEST(exit_hooks_go_and_bytes_that_resemble_one_stay) {
    static const char *const options[] = {"--fast", "--throttle", "--only main"};
    variant_build(GCC_AFTER_INLINING, "counting/exit_look_alike.c", "", "app");
    ck_assert_str_eq(shell_ok("callprof run -q %s -o prof -- ./app", options[_i]),
                     "look_alike=stays before_return=gone before_jump=gone\n");
}

START_TEST(hooks_of_the_programs_own_that_pass_calls_on_are_never_patched_out) {
    variant_build(GCC_O2, "counting/own_hooks.c", "", "app");
    ck_assert_str_eq(shell_ok("callprof run -q %s -o prof -- ./app", _i ? "--fast" : "--throttle"),
                     "100000 100000\n");
    assert_profile("prof", _i ? "*>step=100000" : "*>step=10000..99999");
}

START_TEST(moved_code_belongs_to_the_function_that_it_came_from) {
    ck_assert_int_eq(run(_i, "counting/shapes.c", "", "").status, 0);
    if (_i != CLANG_O2) assert_contains(shell_ok("nm app"), "check.cold");
    assert_profile("prof", "main>check=20 check>complain=10 main>helped=1");
    ck_assert_str_eq(warning_kinds(), "");
    assert_profile("prof",
                   _i == GCC_AFTER_INLINING ? "main>in_child=1" : "main>spawn=1 spawn>in_child=1");
    ck_assert_str_eq(query_text("prof", "SELECT count(*) FROM functions WHERE func = 'check'"),
                     "1");
}

START_TEST(a_library_is_the_caller_of_its_callback_and_recursion_is_not_guessed) {
    ck_assert_int_eq(run(_i, "counting/shapes.c", "", "").status, 0);
    ck_assert_str_eq(query_text("prof",
                                "SELECT module, ncalls, ccalls FROM caller_totals JOIN functions"
                                " ON id = caller_id WHERE callee = 'compare' AND ncalls"),
                     "libc.so.6|1|");
}

START_TEST(inlined_hooks_without_debug_information_make_callers_doubtful) {
    ck_assert_int_eq(run(_i, "counting/shapes.c", "-g0", "").status, 0);
    assert_profile("prof", "main>check=20 check>complain=10 *>in_child=1");
    ck_assert_str_eq(warning_kinds(), _i == GCC_AFTER_INLINING
                                          ? "missing_symbols"
                                          : "doubtful_callers\nmissing_symbols");
}

START_TEST(callers_in_a_stripped_program_have_the_rows_of_its_functions) {
    ck_assert_int_eq(run(_i, "modes/hot.c", "-s", "").status, 0);
    ck_assert_str_eq(query_text("prof",
                                "SELECT e.ncalls, f.ncalls FROM caller_totals e"
                                " JOIN function_totals f ON f.id = caller_id"
                                " WHERE e.ncalls >= 50 ORDER BY 1, 2"),
                     "50|1\n50|1000000\n1000000|50");
}

START_TEST(sections_and_disabled_stretches_have_exact_counts) {
    ck_assert_int_eq(run(_i, "counting/episodes.c", "", "").status, 128 + SIGKILL);
    assert_profile("prof", "steps>step=46037 *>steps=6");
    ck_assert_str_eq(query_text("prof",
                                "SELECT s.name, sum(ncalls) FROM sections s"
                                " JOIN section_edges ON section = s.id"
                                " JOIN functions f ON f.id = callee WHERE func = 'step'"
                                " GROUP BY s.id ORDER BY s.id"),
                     "outer|40030\ninner|20\nopen|5000");
    ck_assert_str_eq(query_text("prof", "SELECT name, count FROM timers"), "last|1");
}

START_TEST(plugins_at_reused_addresses_keep_their_counts) {
    variant_build(_i, "hosts/library.c", "-shared -fPIC -DNAME=alpha", "alpha.so");
    variant_build(_i, "hosts/library.c", "-shared -fPIC -DNAME=omega", "omega.so");
    for (int at_once = 0; at_once <= 1; at_once++) {
        ck_assert_int_eq(run(_i, "hosts/plugins.c", "", at_once ? "200 threads" : "200").status, 0);
        assert_profile("prof",
                       "call_plugin>alpha=200 call_plugin>omega=200 alpha>helper=200"
                       " omega>helper=200 *>loaded=400 *>unloaded=400");
    }
}

START_TEST(interposed_functions_call_and_are_called_in_their_own_modules) {
    variant_build(_i, "hosts/namesake.cpp", "-shared -fPIC -DNAME=alpha", "alpha.so");
    variant_build(_i, "hosts/namesake.cpp", "-shared -fPIC -DNAME=omega", "omega.so");
    ck_assert_int_eq(run(_i, "hosts/namesakes.c", "", "3 10 3").status, 0);
    ck_assert_int_eq(shell("mv prof counted").status, 0);
    ck_assert_int_eq(variant_run_with(_i, "", "./app 3 10 3").status, 0);
    const char *edges =
        "SELECT a.module, a.func, b.module, b.func, sum(ncalls) FROM edges"
        " JOIN functions a ON a.id = caller JOIN functions b ON b.id = callee"
        " WHERE ncalls AND a.module IN ('app', 'alpha.so', 'omega.so')"
        " GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4";
    assert_contains(query_text("prof", edges), "omega.so|plugin_run|40");
    ck_assert_str_eq(query_text("counted", edges), query_text("prof", edges));
}

START_TEST(a_switch_that_was_written_over_has_no_time) {
    g_autofree struct record_switches *switches = g_new0(struct record_switches, 1);
    for (; switches->count < RECORD_SWITCHES_KEPT + 10; switches->count++)
        switches->ns[switches->count % RECORD_SWITCHES_KEPT] = 1000 + switches->count;
    uint64_t ns = 0;
    // The oldest is the next to go, and may be going at this moment.
    ck_assert(!record_switch_time(switches, 10, &ns));
    ck_assert(!record_switch_time(switches, switches->count, &ns));
    ck_assert(record_switch_time(switches, 11, &ns));
    ck_assert_uint_eq(ns, 1011);
}

SUITE(counting) {
    const TTest *const for_each_kind[] = {
        exit_hooks_are_cancelled_under_running_threads,
        counts_are_whole_where_code_may_not_be_changed,
        moved_code_belongs_to_the_function_that_it_came_from,
        a_library_is_the_caller_of_its_callback_and_recursion_is_not_guessed,
        inlined_hooks_without_debug_information_make_callers_doubtful,
        callers_in_a_stripped_program_have_the_rows_of_its_functions,
        sections_and_disabled_stretches_have_exact_counts,
        plugins_at_reused_addresses_keep_their_counts,
        interposed_functions_call_and_are_called_in_their_own_modules,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(for_each_kind); i++) {
        tcase_add_loop_test(tests, for_each_kind[i], GCC_O2, GCC_O2 + 1);
        tcase_add_loop_test(tests, for_each_kind[i], CLANG_O2, GCC_AFTER_INLINING + 1);
    }
    tcase_add_test(tests, the_entry_stub_loses_its_jump_only_where_it_counts);
    tcase_add_loop_test(tests, exit_hooks_go_and_bytes_that_resemble_one_stay, 0, 3);
    tcase_add_loop_test(tests, hooks_of_the_programs_own_that_pass_calls_on_are_never_patched_out,
                        0, 2);
    tcase_add_test(tests, a_switch_that_was_written_over_has_no_time);
}
