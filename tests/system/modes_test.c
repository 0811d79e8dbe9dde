// --throttle, --only, the other clocks and the estimate of overhead.
#include <sched.h>

#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

static const char *const call_styles[] = {
    "", "-fno-plt", "-fcf-protection -Wl,-z,ibtplt", "-fno-pie -no-pie", "-Wl,-z,now",
};

static const char *cell(const char *func, const char *column) {
    struct csv_table table = csv_table_read("prof/profile.csv");
    return csv_cell(table, csv_function_row(table, func), column);
}

static double number(const char *func, const char *column) {
    return g_ascii_strtod(cell(func, column), NULL);
}

// The program must compute the same as without the profiler; `verdict` is about its code.
static struct outcome run_hot(const char *options, const char *words, const char *verdict) {
    const char *result = shell_ok("./app %s | cut -d' ' -f1 | tr -d '\\n'", words);
    struct outcome outcome = shell("callprof run -o prof %s -- ./app %s", options, words);
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.out, keep(g_strconcat(result, " ", verdict, "\n", NULL)));
    assert_totals_agree("prof");
    return outcome;
}

START_TEST(throttling_patches_out_a_hot_function_and_keeps_other_counts) {
    variant_build(_i % PLAIN_VARIANTS, "modes/hot.c", call_styles[_i / PLAIN_VARIANTS], "app");
    run_hot("--throttle", "", "patched read-only");
    ck_assert_str_eq(cell("hot", "note"), "throttled");
    ck_assert_double_ge(number("hot", "ncalls"), 10000);
    ck_assert_double_lt(number("hot", "ncalls"), 1000000);
    ck_assert_str_eq(cell("rare", "ncalls"), "50");
    assert_profile("prof", "work>one_round=50 repairs=0 lost=0 warnings=0");
}

START_TEST(a_jump_to_the_exit_hook_is_patched_too) {
    variant_build(GCC_O2, "modes/hot.c", call_styles[_i], "app");
    const char *jumps =
        shell_ok("objdump --disassemble=hot app | grep -c 'jmp.*__cyg_profile_func_exit'");
    const char *changed_bytes = run_hot("--throttle", "", "patched read-only").err;
    // The one other byte is the call of the entry hook.
    ck_assert_int_eq(strtol(changed_bytes, NULL, 10), strtol(jumps, NULL, 10) + 1);
}

START_TEST(patching_is_safe_under_running_threads) {
    variant_build(_i, "modes/hot.c", "", "app");
    for (int attempt = 0; attempt < 10; attempt++) {
        run_hot("--throttle", "threads", "patched read-only");
        ck_assert_str_eq(cell("rare", "ncalls"), "200");
        assert_profile("prof", "work>one_round=200");
    }
}

START_TEST(a_child_runs_on_with_its_parents_patches) {
    variant_build(_i, "modes/hot.c", "", "app");
    run_hot("--throttle", "fork", "patched read-only");
    assert_profile("prof", "work>one_round=100 lost=0");
    ck_assert_str_eq(cell("rare", "ncalls"), "100");
}

START_TEST(code_that_the_program_made_writable_stays_so) {
    variant_build(GCC_O2, "modes/hot.c", "", "app");
    run_hot("--throttle", "writable", "patched writable");
}

START_TEST(refused_patches_are_skipped_in_the_hook_and_reported) {
    variant_build(GCC_O2, "modes/hot.c", "", "app");
    struct outcome outcome = run_hot("--throttle", "refuse", "intact read-only");
    assert_contains(outcome.err, "could not be patched out (Permission denied)");
    ck_assert_str_eq(cell("hot", "note"), "throttled");
    ck_assert_str_eq(cell("rare", "ncalls"), "50");
}

START_TEST(code_is_never_changed_without_throttle_or_only) {
    variant_build(GCC_O2, "modes/hot.c", "", "app");
    run_hot((const char *[]){"", "--clock sampled", "--timer work --section work"}[_i], "",
            "intact read-only");
    assert_profile("prof", "one_round>hot=1000000 hot>rare=50");
}

START_TEST(a_bare_preload_throttles_too) {
    variant_build(GCC_O2, "modes/hot.c", "", "app");
    assert_contains(
        shell_ok("CALLPROF_THROTTLE=1 LD_PRELOAD=\"$LIBCALLPROF\" ./app && mv callprof-app-* prof"),
        "patched");
    ck_assert_str_eq(cell("hot", "note"), "throttled");
}

START_TEST(a_named_function_is_never_throttled) {
    variant_build(GCC_O2, "modes/hot.c", "", "app");
    run_hot("--throttle --only hot", "", "intact read-only");
    assert_profile("prof", ">hot=1000000");
}

START_TEST(only_records_the_named_and_patches_out_the_hot_rest) {
    variant_build(_i, "modes/hot.c", "", "app");
    run_hot("--only work --only rare", "threads", "patched read-only");
    assert_profile("prof", ">work=4 work>rare=200 warnings=0");
    ck_assert_int_eq(csv_table_read("prof/profile.csv").rows, 2);
}

START_TEST(only_takes_tails_signatures_and_plug_ins) {
    variant_build(_i, "modes/named.cpp", "-DPLUGIN -shared -fPIC", "plugin.so");
    variant_build(_i, "modes/named.cpp", "", "app");
    shell_ok("callprof run -o prof --only area --only plugged -- ./app");
    assert_profile("prof", ">geo::area=8 geo::area>geo::area=7 >plugged=1 warnings=0");
    shell_ok("callprof run -o prof --only 'geo::area(int,int)' -- sh -c './app; ./app'");
    assert_profile("prof", ">geo::area=14 processes=2");
    ck_assert_int_eq(csv_table_read("prof/profile.csv").rows, 1);
}

START_TEST(a_name_that_matches_nothing_is_reported_with_near_ones) {
    const char *option = (const char *[]){"--only", "--section", "--timer"}[_i];
    variant_build(GCC_O2, "modes/named.cpp", "", "app");
    struct outcome outcome = shell("callprof run -q -o prof %s episdoe -- ./app", option);
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(
        outcome.err,
        keep(g_strconcat(option, " 'episdoe' matched no function; did you mean episode?", NULL)));
}

START_TEST(the_cpu_clock_leaves_out_sleep) {
    variant_build(_i, "modes/waits.c", "", "app");
    shell_ok("callprof run -o prof --clock cpu -- ./app");
    ck_assert_double_ge(number("compute", "tottime"), 0.3);
    ck_assert_double_lt(number("nap", "tottime"), number("compute", "tottime") / 10);
    ck_assert_str_eq(query_text("prof", "SELECT clock FROM run"), "cpu");
}

START_TEST(the_sampled_clock_times_every_thread_and_process) {
    variant_build(_i, "modes/waits.c", "", "app");
    struct outcome outcome = shell("callprof run -o prof --clock sampled -- ./app");
    assert_contains(outcome.err, " samples");
    ck_assert_uint_gt(query_number("prof", "SELECT samples FROM run"), 0);
    // Two of the three sleeps alone would come to 0.6 s.
    ck_assert_double_gt(number("nap", "tottime"), 0.65);
    ck_assert_double_ge(number("work", "cumtime"), number("nap", "tottime"));
    assert_profile("prof", "work>compute=3 work>nap=3");
    assert_totals_agree("prof");
}

// A busy machine can only make the samples rarer still.
START_TEST(a_sampler_with_no_processor_to_itself_looks_less_often) {
    variant_build(GCC_O2, "modes/spins.c", "", "app");
    shell_ok("taskset -c %d callprof run -o prof --clock sampled -- ./app", sched_getcpu());
    ck_assert_uint_gt(query_number("prof", "SELECT wall_ns / samples FROM run"), 200000);
}

START_TEST(samples_inside_the_hooks_are_dropped) {
    variant_build(GCC_O2, "modes/hot.c", "", "app");
    // On a busy machine the sampler may hardly get to run during so short a program.
    for (int attempt = 0; attempt < 50; attempt++) {
        run_hot("--clock sampled", "threads", "intact read-only");
        if (query_number("prof", "SELECT samples + dropped_samples FROM run") >= 200) break;
    }
    ck_assert_uint_gt(query_number("prof", "SELECT dropped_samples FROM run"), 0);
    assert_profile("prof", "one_round>hot=4000000");
}

START_TEST(a_bare_preload_says_that_it_cannot_sample) {
    variant_build(GCC_O2, "modes/hot.c", "", "app");
    struct outcome outcome = shell("CALLPROF_CLOCK=sampled LD_PRELOAD=\"$LIBCALLPROF\" ./app");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, "needs `callprof run`");
}

START_TEST(overhead_is_estimated_in_the_callee_and_its_caller) {
    variant_build(GCC_O2, "modes/hot.c", "", "app");
    run_hot("", "", "intact read-only");
    for (const char *const *func = (const char *[]){"hot", "one_round", NULL}; *func; func++) {
        ck_assert_double_gt(number(*func, "overhead"), 1000 * number("rare", "overhead"));
        ck_assert_double_le(number(*func, "overhead"), number(*func, "tottime"));
    }
    ck_assert_double_gt(number("rare", "overhead"), 0);
}

START_TEST(a_mistyped_only_leaves_the_earlier_profile) {
    variant_build(GCC_O2, "modes/named.cpp", "", "app");
    shell_ok("callprof run -o prof -- ./app");
    assert_contains(shell("callprof run -o prof --only typo -- ./app").err, "nothing was recorded");
    assert_profile("prof", "main>fails=1");
}

START_TEST(variables_mean_the_same_to_run_and_to_the_library) {
    variant_build(GCC_O2, "modes/hot.c", "", "app");
    const char *launcher = _i ? "callprof run --" : "LD_PRELOAD=\"$LIBCALLPROF\"";
    assert_contains(shell_ok("CALLPROF_THROTTLE=' True' %s ./app", launcher), "patched");
    assert_contains(shell_ok("CALLPROF_THROTTLE=off %s ./app", launcher), "intact");
}

static void run_awkward(int variant, const char *options, const char *scenario) {
    variant_build(variant, "modes/awkward.c", "-lm", "app");
    shell_ok("callprof run -o prof %s -- ./app %s", options, scenario);
    assert_totals_agree("prof");
}

START_TEST(a_throttled_function_can_stay_open_beneath_others) {
    run_awkward(_i / 2, "--throttle", _i % 2 ? "interpreter" : "interpreter_in_a_child");
    ck_assert_str_eq(cell("eval", "note"), "throttled");
    assert_profile("prof", "run_loop>builtin=1 repairs=0");
    ck_assert_double_ge(number("run_loop", "tottime"), 0.2);
}

START_TEST(a_recursion_is_throttled_by_the_length_of_one_level) {
    int variant = _i % 2 ? GCC_AFTER_INLINING : GCC_O2;
    variant_build(variant, "modes/recursions.c", "", "app");
    variant_run_with(variant, _i / 2 ? "--throttle --clock cpu" : "--throttle", "./app");
    ck_assert_str_eq(query_text("prof", "SELECT func FROM functions WHERE throttled ORDER BY func"),
                     "direct\nping\npong");
    assert_profile("prof", "*>costly=15000");
}

START_TEST(a_skipped_hook_ends_a_call_that_was_jumped_out_of) {
    run_awkward(_i, "--only parse --only jump", "jump");
    ck_assert_double_ge(number("jump", "tottime"), 0.2);
}

START_TEST(a_timer_ends_in_the_child_that_returns_from_it) {
    run_awkward(_i, "--timer spawn --section spawn --timer nap", "return_in_a_child");
    ck_assert_str_eq(query_text("prof", "SELECT parent, name, count FROM timers"),
                     "0|spawn|1\n0|nap|1");
}

START_TEST(a_section_lasts_through_a_coroutines_yields) {
    run_awkward(_i, "--section episode --timer episode", "episode_in_a_coroutine");
    struct csv_table table = csv_table_read("prof/profile-episode.csv");
    ck_assert_uint_eq(csv_count(table, csv_function_row(table, "builtin"), "ncalls"), 5);
    assert_profile("prof", "warnings=0");
}

START_TEST(key_destructors_are_sampled) {
    run_awkward(GCC_O2, "--clock sampled", "key_destructor");
    ck_assert_double_gt(number("flush", "cumtime"), 0);
}

SUITE(modes) {
    tcase_add_loop_test(tests, a_throttled_function_can_stay_open_beneath_others, 0,
                        2 * PLAIN_VARIANTS);
    tcase_add_loop_test(tests, a_skipped_hook_ends_a_call_that_was_jumped_out_of, 0,
                        PLAIN_VARIANTS);
    tcase_add_loop_test(tests, a_timer_ends_in_the_child_that_returns_from_it, 0, PLAIN_VARIANTS);
    tcase_add_loop_test(tests, a_section_lasts_through_a_coroutines_yields, 0, PLAIN_VARIANTS);
    tcase_add_test(tests, key_destructors_are_sampled);
    tcase_add_test(tests, a_mistyped_only_leaves_the_earlier_profile);
    tcase_add_loop_test(tests, variables_mean_the_same_to_run_and_to_the_library, 0, 2);
    int styles = G_N_ELEMENTS(call_styles);
    tcase_add_loop_test(tests, throttling_patches_out_a_hot_function_and_keeps_other_counts, 0,
                        PLAIN_VARIANTS * styles);
    tcase_add_loop_test(tests, a_jump_to_the_exit_hook_is_patched_too, 0, styles);
    tcase_add_loop_test(tests, patching_is_safe_under_running_threads, 0, PLAIN_VARIANTS);
    tcase_add_loop_test(tests, a_child_runs_on_with_its_parents_patches, 0, PLAIN_VARIANTS);
    tcase_add_test(tests, code_that_the_program_made_writable_stays_so);
    tcase_add_test(tests, refused_patches_are_skipped_in_the_hook_and_reported);
    tcase_add_loop_test(tests, code_is_never_changed_without_throttle_or_only, 0, 3);
    tcase_add_loop_test(tests, a_recursion_is_throttled_by_the_length_of_one_level, 0, 4);
    tcase_add_test(tests, a_bare_preload_throttles_too);
    tcase_add_test(tests, a_named_function_is_never_throttled);
    tcase_add_loop_test(tests, only_records_the_named_and_patches_out_the_hot_rest, 0,
                        PLAIN_VARIANTS);
    tcase_add_loop_test(tests, only_takes_tails_signatures_and_plug_ins, 0, PLAIN_VARIANTS);
    tcase_add_loop_test(tests, a_name_that_matches_nothing_is_reported_with_near_ones, 0, 3);
    tcase_add_loop_test(tests, the_cpu_clock_leaves_out_sleep, GCC_O2, CLANG_O0 + 1);
    tcase_add_loop_test(tests, the_sampled_clock_times_every_thread_and_process, GCC_O2,
                        CLANG_O0 + 1);
    tcase_add_test(tests, a_sampler_with_no_processor_to_itself_looks_less_often);
    tcase_add_test(tests, samples_inside_the_hooks_are_dropped);
    tcase_add_test(tests, a_bare_preload_says_that_it_cannot_sample);
    tcase_add_test(tests, overhead_is_estimated_in_the_callee_and_its_caller);
}
