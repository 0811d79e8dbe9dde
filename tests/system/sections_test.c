// Sections, the recording switch, and the options that make sections and phases of functions.
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

static const char *const modes[] = {"", "--clock sampled", "--clock cpu", "--throttle"};

static struct outcome run_episodes(int variant, const char *options, const char *scenario) {
    variant_build(variant, "modes/episodes.c", "", "app");
    return shell("callprof run -q -o prof %s -- ./app %s", options, scenario);
}

static void run_cleanly(int variant, const char *options, const char *scenario) {
    struct outcome outcome = run_episodes(variant, options, scenario);
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    assert_totals_agree("prof");
}

static struct csv_table section_table(const char *name) {
    return csv_table_read(keep(g_strdup_printf("prof/profile-%s.csv", name)));
}

static uint64_t calls_in(const char *section, const char *func) {
    struct csv_table table = section_table(section);
    return csv_count(table, csv_function_row(table, func), "ncalls");
}

static uint64_t cumtime_of(struct csv_table table, const char *func) {
    return csv_nanoseconds(table, csv_function_row(table, func), "cumtime");
}

START_TEST(an_outer_section_includes_its_inner_ones_and_repeats_are_numbered) {
    run_cleanly(_i, modes[_i], "nested");
    ck_assert_uint_eq(calls_in("epoch_1_episode_0", "leaf"), 10);
    ck_assert_uint_eq(calls_in("epoch_1_episode_1", "leaf"), 20);
    ck_assert_uint_eq(calls_in("epoch", "leaf"), 31);
    ck_assert_uint_eq(calls_in("epoch-2", "step"), 3);
    ck_assert_int_eq(csv_table_read("prof/sections.csv").rows, 6);
    assert_profile("prof", "step>leaf=162");
}

START_TEST(a_section_holds_all_threads_and_its_share_of_open_calls) {
    run_cleanly(_i, "", "threads");
    ck_assert_uint_eq(calls_in("all", "leaf"), 7);
    ck_assert_uint_eq(calls_in("all", "sleep_forever"), 0);
    uint64_t inside = cumtime_of(section_table("all"), "sleep_forever");
    ck_assert_uint_ge(inside, 50000000);
    ck_assert_uint_le(inside + 100000000,
                      cumtime_of(csv_table_read("prof/profile.csv"), "sleep_forever"));
}

START_TEST(threads_end_their_own_sections) {
    run_cleanly(_i, "", "side_by_side");
    assert_profile("prof", "step>leaf=20000 warnings=0");
    ck_assert_uint_eq(
        query_number("prof",
                     "SELECT count(*) FROM section_edges JOIN functions ON functions.id = callee"
                     " WHERE func = 'leaf' AND ncalls >= 50"),
        400);
}

START_TEST(sections_survive_a_kill_even_if_open) {
    struct outcome outcome = run_episodes(GCC_O2, modes[_i], "crash");
    ck_assert_int_eq(outcome.status, 128 + SIGKILL);
    assert_contains(outcome.err, "1 section was left open");
    ck_assert_uint_eq(calls_in("ended", "leaf"), 3);
    ck_assert_uint_eq(calls_in("open", "leaf"), 5);
}

START_TEST(an_ended_section_can_be_read_while_the_program_runs) {
    run_cleanly(GCC_O2, "", "read_while_running");
    struct csv_table table = csv_table_read("live.csv");
    ck_assert_uint_eq(csv_count(table, csv_function_row(table, "leaf"), "ncalls"), 3);
    assert_profile("prof", "step>leaf=8");
}

START_TEST(a_child_has_its_own_sections_and_may_end_its_parents) {
    run_cleanly(_i, "", "forks");
    ck_assert_uint_eq(calls_in("child", "leaf"), 4);
    ck_assert_uint_eq(calls_in("parent", "leaf"), 2);
    assert_profile("prof", "warnings=0");
}

START_TEST(misuse_is_counted_and_names_stay_in_the_folder) {
    struct outcome outcome = run_episodes(GCC_O2, "", "misuse");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, "no section open, 2 times");
    assert_contains(outcome.err, "null name, 1 time");
    assert_contains(outcome.err, "too long, 1 time");
    ck_assert_str_eq(query_text("prof", "SELECT name FROM sections WHERE id = 3"),
                     "../../\"up\"/\\xff");
    ck_assert_str_eq(shell_ok("ls prof/profile-*.csv | wc -l; ls"), "3\napp\nprof\n");
}

START_TEST(a_disabled_stretch_has_no_calls_and_no_time) {
    run_cleanly(_i, modes[_i], "disabled");
    assert_profile("prof",
                   "disabled>step=1 switch_on_inside>step=1 step_in_thread>step=1 step>leaf=10");
    uint64_t wall_ns = query_number("prof", "SELECT wall_ns FROM run");
    ck_assert_uint_le(query_number("prof",
                                   "SELECT sum(tottime_ns) FROM edges JOIN functions ON"
                                   " functions.id = callee WHERE func = 'disabled'") +
                          1000000000,
                      wall_ns);
}

START_TEST(a_call_that_is_left_open_has_no_time_from_a_disabled_stretch) {
    const char *scenario = "killed_after_a_disabled_stretch";
    ck_assert_int_eq(run_episodes(GCC_O2, "", scenario).status, 128 + SIGKILL);
    ck_assert_uint_le(cumtime_of(csv_table_read("prof/profile.csv"), scenario) + 50000000,
                      query_number("prof", "SELECT wall_ns FROM run"));
}

START_TEST(each_outermost_call_of_a_function_is_a_section) {
    variant_build(_i, "modes/named.cpp", "", "app");
    shell_ok("callprof run -o prof --section episode --section fails -- ./app");
    ck_assert_int_eq(csv_table_read("prof/sections.csv").rows, 4);
    ck_assert_uint_eq(calls_in("episode", "episode"), 1);
    ck_assert_uint_eq(calls_in("episode-3", "episode"), 3);
    ck_assert_uint_eq(calls_in("episode-3", "between"), 3);
    ck_assert_uint_eq(calls_in("fails", "between"), 1);
    assert_profile("prof", "warnings=0");
}

START_TEST(a_function_becomes_a_phase) {
    variant_build(_i, "modes/named.cpp", "", "app");
    shell_ok("callprof run -o prof --timer main --timer fails --timer between -- ./app");
    ck_assert_str_eq(query_text("prof", "SELECT parent, name, count FROM timers"),
                     "0|main|1\n1|between|6\n1|fails|1\n3|between|1");
    assert_profile("prof", "warnings=0");
}

START_TEST(a_recursive_function_is_one_phase) {
    variant_build(GCC_O2, "modes/named.cpp", "", "app");
    shell_ok("callprof run -o prof --timer episode --section episode -- ./app");
    ck_assert_str_eq(query_text("prof", "SELECT parent, name, count FROM timers"), "0|episode|3");
    ck_assert_int_eq(csv_table_read("prof/sections.csv").rows, 3);
}

START_TEST(sections_of_a_program_without_hooks_say_why_they_are_empty) {
    shell_ok("gcc -D_GNU_SOURCE -I\"$SOURCE\" \"$PROGRAMS/modes/episodes.c\" -o app");
    assert_contains(shell("callprof run -o prof -- ./app nested").err,
                    "callprof flags --after-inlining");
}

SUITE(sections) {
    tcase_add_test(tests, a_recursive_function_is_one_phase);
    tcase_add_test(tests, sections_of_a_program_without_hooks_say_why_they_are_empty);
    int mode_count = G_N_ELEMENTS(modes);
    tcase_add_loop_test(tests, an_outer_section_includes_its_inner_ones_and_repeats_are_numbered, 0,
                        mode_count);
    tcase_add_loop_test(tests, a_section_holds_all_threads_and_its_share_of_open_calls, 0,
                        PLAIN_VARIANTS);
    tcase_add_loop_test(tests, threads_end_their_own_sections, 0, PLAIN_VARIANTS);
    tcase_add_loop_test(tests, sections_survive_a_kill_even_if_open, 0, mode_count);
    tcase_add_test(tests, an_ended_section_can_be_read_while_the_program_runs);
    tcase_add_loop_test(tests, a_child_has_its_own_sections_and_may_end_its_parents, 0,
                        PLAIN_VARIANTS);
    tcase_add_test(tests, misuse_is_counted_and_names_stay_in_the_folder);
    tcase_add_loop_test(tests, a_disabled_stretch_has_no_calls_and_no_time, 0, mode_count);
    tcase_add_test(tests, a_call_that_is_left_open_has_no_time_from_a_disabled_stretch);
    tcase_add_loop_test(tests, each_outermost_call_of_a_function_is_a_section, 0, PLAIN_VARIANTS);
    tcase_add_loop_test(tests, a_function_becomes_a_phase, 0, PLAIN_VARIANTS);
}
