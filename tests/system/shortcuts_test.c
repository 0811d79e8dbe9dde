// The shortcuts that frequent calls take under `callprof run --fast`, on x86-64. Each scenario
// steps through a call to see that it does take one.
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

enum { FIXED_ADDRESS = 1, BUILDS_WITH_DIRECT_SHORTCUTS = 3 };

// They differ in the instruction that calls the hook, and in where the code lies.
static const struct build {
    int variant;
    const char *flags;
} builds[] = {
    {GCC_AFTER_INLINING, ""},
    [FIXED_ADDRESS] = {GCC_AFTER_INLINING, "-fcf-protection -fno-pie -no-pie"},
    {GCC_AFTER_INLINING, "-O0 -Wl,--no-relax"},
    {CLANG_O2, ""},
    {GCC_O2, "-fno-plt"},
};

static const char *play_program(const char *source, int build, const char *flags,
                                const char *scenario) {
    if (build == FIXED_ADDRESS && *read_file("/proc/sys/kernel/randomize_va_space") != '2')
        skip_test("address randomisation");
    int variant = builds[build].variant;
    variant_build(variant, source,
                  keep(g_strjoin(" ", builds[build].flags, "-rdynamic", flags, NULL)), "app");
    struct outcome outcome =
        variant_run_with(variant, "--fast", keep(g_strconcat("./app ", scenario, NULL)));
    if (g_str_equal(query_text("prof", "SELECT clock FROM run"), "sampled"))
        skip_test("perf events");
    ck_assert_msg(outcome.status == 0, "%s exited %d: %.1000s", scenario, outcome.status,
                  outcome.err);
    assert_profile("prof", "lost=0 other_warnings=0");
    return outcome.out;
}

static const char *play_with(int build, const char *flags, const char *scenario) {
    return play_program("counting/shortcuts.c", build, flags, scenario);
}

static const char *play(int build, const char *scenario) {
    return play_with(build, "", scenario);
}

#define DIRECT_PROGRAM "counting/direct_shortcuts.c"

static const char *play_direct(int build, const char *scenario) {
    return play_program(DIRECT_PROGRAM, build, "", scenario);
}

static void assert_expected(const char *expectations) {
    assert_contains(expectations, ">");
    assert_profile("prof", expectations);
}

// For a scenario that prints what the profile must hold.
#define SCENARIO_TEST(name)               \
    START_TEST(name) {                    \
        assert_expected(play(_i, #name)); \
    }

SCENARIO_TEST(a_shortcut_tells_its_callers_apart)
SCENARIO_TEST(functions_that_share_a_return_address_have_their_own_counts)
SCENARIO_TEST(a_shortcut_counts_nothing_while_recording_is_disabled)
SCENARIO_TEST(a_handler_can_unwind_from_any_instruction_of_a_shortcut)
SCENARIO_TEST(a_handler_can_use_the_slot_that_it_interrupted)
SCENARIO_TEST(a_handler_can_fork_in_a_shortcut)
SCENARIO_TEST(functions_with_a_null_return_address_have_their_own_counts)
SCENARIO_TEST(the_memory_below_a_program_at_a_fixed_address_stays_free)
SCENARIO_TEST(a_call_in_two_blocks_of_code_stays_once_there_are_threads)

START_TEST(shortcuts_are_made_under_running_threads) {
    enum { SHORTCUTS_IN_A_ROOM = 128 };
    long shortcuts = strtol(play(_i, "shortcuts_are_made_under_running_threads"), NULL, 10);
    // In the other builds, every one of these calls of a hook may lie in two blocks of code.
    if (builds[_i].variant == GCC_AFTER_INLINING && !strstr(builds[_i].flags, "-O0"))
        ck_assert_int_gt(shortcuts, SHORTCUTS_IN_A_ROOM);
    ck_assert_str_eq(query_text("prof",
                                "SELECT ncalls, count(*) FROM caller_totals"
                                " WHERE caller = 'call_all' AND ncalls GROUP BY 1"),
                     "120000|256");
}

START_TEST(plugins_at_one_address_have_their_own_shortcuts_and_counts) {
    int variant = builds[_i].variant;
    variant_build(variant, "counting/calls_back.c", "-shared -fPIC -DNAME=alpha", "alpha.so");
    variant_build(variant, "counting/calls_back.c", "-shared -fPIC -DNAME=omega", "omega.so");
    assert_expected(play(_i, "plugins_at_one_address_have_their_own_shortcuts_and_counts"));
}

START_TEST(no_shortcut_is_made_beside_an_unwinder_that_would_stop_there) {
    static const char *const links[] = {"-Wl,--no-as-needed -lunwind",
                                        "-no-pie -u _ULx86_64_step -l:libunwind.a -llzma"};
    assert_expected(play_with(0, links[_i], "no_shortcut_is_made"));
    assert_expected(play_program(DIRECT_PROGRAM, 0, links[_i], "no_direct_shortcut_is_made"));
}

START_TEST(no_shortcut_is_made_against_the_users_wish) {
    g_setenv("CALLPROF_NO_SHORTCUTS", "1", TRUE);
    assert_expected(play(0, "no_shortcut_is_made"));
    assert_expected(play_direct(0, "no_direct_shortcut_is_made"));
}

START_TEST(the_compilers_own_libraries_do_not_stand_in_the_way) {
    assert_expected(play_with(0, "-Wl,--no-as-needed -lgcc_s -lstdc++ -lgomp -lgfortran",
                              "a_shortcut_tells_its_callers_apart"));
}

START_TEST(a_shortcut_saves_just_the_registers_that_its_function_does_not_overwrite) {
    assert_expected(play_program("counting/live_registers.c", _i, "", "through_a_pointer"));
    assert_expected(play_program("counting/live_registers.c", _i, "", "directly"));
}

START_TEST(a_handler_is_sampled_above_each_instruction_of_a_shortcut) {
    play(_i, "a_handler_is_sampled_above_each_instruction_of_a_shortcut");
    const char *stacks = shell_ok("callprof report prof --format folded | grep spin_in_handler");
    assert_contains(stacks, ";call_lower;work;spin_in_shortcut;spin_in_handler");
    assert_lacks(stacks, "[cut stack]");
}

START_TEST(samples_in_a_shortcut_are_left_out) {
    play(_i, "samples_in_a_shortcut_are_left_out");
    ck_assert_uint_gt(query_number("prof", "SELECT dropped_samples FROM run"), 20);
    ck_assert_str_eq(query_text("prof",
                                "SELECT func FROM functions"
                                " WHERE module LIKE '%callprof%' OR func = '[anonymous]'"),
                     "");
}

#define DIRECT_TEST(name)                        \
    START_TEST(name) {                           \
        assert_expected(play_direct(_i, #name)); \
    }

DIRECT_TEST(only_the_frequent_caller_skips_the_hook)
DIRECT_TEST(calls_in_the_same_page_get_their_shortcuts_sooner)
DIRECT_TEST(a_direct_shortcut_outlasts_the_making_of_its_sites)
DIRECT_TEST(a_direct_shortcut_counts_only_while_recording_is_enabled)
DIRECT_TEST(a_direct_shortcut_is_used_again_after_a_library_is_unloaded)
DIRECT_TEST(a_mock_takes_over_from_a_direct_shortcut)
DIRECT_TEST(a_mock_takes_over_from_both_kinds_of_shortcut)
DIRECT_TEST(a_thread_takes_over_the_direct_slots_of_one_that_has_ended)
DIRECT_TEST(a_tail_call_gets_the_sites_shortcut_beside_the_direct_one)
DIRECT_TEST(nothing_but_the_hook_is_skipped)
DIRECT_TEST(a_handler_can_unwind_from_each_way_through_a_direct_shortcut)
DIRECT_TEST(a_handler_can_use_the_direct_slot_that_it_interrupted)
DIRECT_TEST(threads_and_children_have_their_own_direct_slots)
DIRECT_TEST(a_handler_can_fork_in_a_direct_shortcut)
DIRECT_TEST(calls_past_the_last_direct_slot_are_counted_too)
DIRECT_TEST(many_earlier_shortcuts_leave_a_slot_for_a_late_caller)
DIRECT_TEST(a_site_waits_longer_for_its_shortcut_than_a_direct_call)

START_TEST(direct_shortcuts_are_made_under_running_threads) {
    play_direct(_i, "direct_shortcuts_are_made_under_running_threads");
    ck_assert_str_eq(query_text("prof",
                                "SELECT ncalls, count(*) FROM caller_totals"
                                " WHERE caller = 'call_all' AND ncalls GROUP BY 1"),
                     "150016|256");
}

START_TEST(a_handler_is_sampled_above_each_instruction_of_a_direct_shortcut) {
    play_direct(_i, "a_handler_is_sampled_above_each_instruction_of_a_direct_shortcut");
    const char *stacks = shell_ok("callprof report prof --format folded | grep spin_in_handler");
    assert_contains(stacks, ";call_work;work;spin_in_shortcut;spin_in_handler");
    assert_lacks(stacks, "[cut stack]");
}

static void add_direct_tests(TCase *tests) {
    const TTest *const for_each_build[] = {
        only_the_frequent_caller_skips_the_hook,
        calls_in_the_same_page_get_their_shortcuts_sooner,
        a_direct_shortcut_outlasts_the_making_of_its_sites,
        a_direct_shortcut_counts_only_while_recording_is_enabled,
        a_direct_shortcut_is_used_again_after_a_library_is_unloaded,
        a_mock_takes_over_from_a_direct_shortcut,
        a_mock_takes_over_from_both_kinds_of_shortcut,
        a_thread_takes_over_the_direct_slots_of_one_that_has_ended,
        a_tail_call_gets_the_sites_shortcut_beside_the_direct_one,
        nothing_but_the_hook_is_skipped,
        a_handler_can_unwind_from_each_way_through_a_direct_shortcut,
        a_handler_can_use_the_direct_slot_that_it_interrupted,
        threads_and_children_have_their_own_direct_slots,
        a_handler_can_fork_in_a_direct_shortcut,
        direct_shortcuts_are_made_under_running_threads,
        calls_past_the_last_direct_slot_are_counted_too,
        many_earlier_shortcuts_leave_a_slot_for_a_late_caller,
        a_site_waits_longer_for_its_shortcut_than_a_direct_call,
        a_handler_is_sampled_above_each_instruction_of_a_direct_shortcut,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(for_each_build); i++)
        tcase_add_loop_test(tests, for_each_build[i], 0, BUILDS_WITH_DIRECT_SHORTCUTS);
}

SUITE(shortcuts) {
    add_direct_tests(tests);
    const TTest *const for_each_build[] = {
        a_shortcut_tells_its_callers_apart,
        functions_that_share_a_return_address_have_their_own_counts,
        a_shortcut_counts_nothing_while_recording_is_disabled,
        a_handler_can_unwind_from_any_instruction_of_a_shortcut,
        a_handler_can_use_the_slot_that_it_interrupted,
        a_handler_can_fork_in_a_shortcut,
        shortcuts_are_made_under_running_threads,
        plugins_at_one_address_have_their_own_shortcuts_and_counts,
        a_handler_is_sampled_above_each_instruction_of_a_shortcut,
        samples_in_a_shortcut_are_left_out,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(for_each_build); i++)
        tcase_add_loop_test(tests, for_each_build[i], 0, G_N_ELEMENTS(builds));
    tcase_add_loop_test(tests,
                        a_shortcut_saves_just_the_registers_that_its_function_does_not_overwrite, 0,
                        FIXED_ADDRESS + 1);
    tcase_add_test(tests, a_call_in_two_blocks_of_code_stays_once_there_are_threads);
    tcase_add_test(tests, functions_with_a_null_return_address_have_their_own_counts);
    tcase_add_loop_test(tests, the_memory_below_a_program_at_a_fixed_address_stays_free,
                        FIXED_ADDRESS, FIXED_ADDRESS + 1);
    tcase_add_loop_test(tests, no_shortcut_is_made_beside_an_unwinder_that_would_stop_there, 0, 2);
    tcase_add_test(tests, no_shortcut_is_made_against_the_users_wish);
    tcase_add_test(tests, the_compilers_own_libraries_do_not_stand_in_the_way);
}
