// Work apart from waiting. A busy machine adds to a wait, so waits have only lower bounds.
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

static const struct mode {
    int variant;
    const char *options;
} modes[] = {
    {GCC_O2, ""},
    {GCC_AFTER_INLINING, ""},
    {CLANG_O2, "--clock monotonic"},
    {GCC_O2, "--throttle"},
};

static struct outcome play(int mode, const char *name) {
    variant_build(modes[mode].variant, "waiting.c", "", "app");
    return variant_run_with(modes[mode].variant, modes[mode].options,
                            keep(g_strconcat("./app ", name, NULL)));
}

static double ms_in(const char *file, const char *func, const char *column) {
    struct csv_table table = csv_table_read(file);
    const char *cell = csv_cell(table, csv_function_row(table, func), column);
    ck_assert_msg(*cell, "%s of %s is empty", column, func);
    return 1000 * g_ascii_strtod(cell, NULL);
}

// How much more the program says that it worked than it meant to.
static double overrun_ms(void) {
    const char *sum = shell_ok("LC_ALL=C awk '{ ns += $1 } END { print ns / 1e6 }' overruns");
    return g_ascii_strtod(sum, NULL);
}

static void assert_split_in(const char *file, const char *func, double least_work, double most_work,
                            double least_blocked) {
    double work = ms_in(file, func, "worktime"), blocked = ms_in(file, func, "blocked");
    double preempted = ms_in(file, func, "preempted");
    if (least_work > 0) most_work += overrun_ms();
    ck_assert_msg(work >= least_work && work <= most_work && blocked >= least_blocked,
                  "%s: %.1f ms of work, %.1f blocked, %.1f preempted", func, work, blocked,
                  preempted);
    ck_assert_double_eq_tol(work + blocked + preempted, ms_in(file, func, "tottime"), 0.01);
}

static void assert_split(const char *func, double least_work, double most_work,
                         double least_blocked) {
    assert_split_in("prof/profile.csv", func, least_work, most_work, least_blocked);
}

START_TEST(a_wait_goes_to_the_function_that_waited) {
    play(_i, "in_turn");
    assert_split("works", 98, 110, 0);
    ck_assert_double_lt(ms_in("prof/profile.csv", "works", "blocked"), 1);
    assert_split("sleeps", 0, 10, 45);
    assert_split("does_both", 38, 50, 20);
    assert_split("tiny", 0, 5, 0);
}

START_TEST(the_sampled_clock_tells_waits_too) {
    variant_build(GCC_O2, "waiting.c", "", "app");
    variant_run_with(GCC_O2, "--clock sampled", "./app exit_beside_parked");
    assert_split("works", 100, 300, 0);
    assert_split("parked", 0, 20, 300);
}

START_TEST(the_cpu_clock_has_only_work) {
    variant_build(GCC_O2, "waiting.c", "", "app");
    variant_run_with(GCC_O2, "--clock cpu", "./app in_turn");
    ck_assert_str_eq(query_text("prof",
                                "SELECT worktime = tottime, blocked IS NULL, preempted IS NULL"
                                " FROM function_totals WHERE func = 'works'"),
                     "1|1|1");
}

START_TEST(waits_can_be_left_unmeasured_to_spare_their_system_calls) {
    variant_build(GCC_O2, "waiting.c", "", "app");
    shell_ok("CALLPROF_NO_WAITS=1 callprof run -o prof -- strace -o calls ./app in_turn");
    assert_lacks(read_file("calls"), "getrusage");
    ck_assert_str_eq(query_text("prof",
                                "SELECT tottime > 0.09, worktime IS NULL, blocked IS NULL"
                                " FROM function_totals WHERE func = 'sleeps'"),
                     "1|1|1");
}

START_TEST(threads_that_are_parked_at_exit_did_no_work) {
    play(_i, "exit_beside_parked");
    assert_split("works", 198, 215, 0);
    assert_split("parked", 0, 10, 290);
}

START_TEST(that_holds_with_no_launcher) {
    variant_build(GCC_O2, "waiting.c", "", "app");
    shell_ok("LD_PRELOAD=\"$LIBCALLPROF\" ./app exit_beside_parked && mv callprof-app-* prof");
    assert_split("parked", 0, 10, 290);
}

START_TEST(a_killed_process_tells_its_parked_threads_from_its_working_one) {
    ck_assert_int_eq(play(_i, "killed_beside_parked").status, 130);
    assert_split("works_until_killed", 300, 500, 0);
    assert_split("parked", 0, 10, 590);
}

START_TEST(a_section_has_its_own_part_of_a_long_gap) {
    play(_i, "sections");
    assert_split_in("prof/profile-busy.csv", "main", 98, 110, 0);
    assert_split_in("prof/profile-busy.csv", "parked", 0, 5, 290);
    assert_split_in("prof/profile-idle.csv", "main", 0, 5, 49);
    assert_split_in("prof/profile-idle.csv", "parked", 0, 5, 290);
}

START_TEST(a_window_has_its_own_part_of_a_long_gap) {
    variant_build(GCC_O2, "waiting.c", "", "app");
    shell_ok(
        "mkfifo ready; callprof run -q -o whole -- ./app serve >ready & read pid <ready;"
        " callprof report --pid $pid --for 0.3 --format csv -o window.csv; status=$?;"
        " kill $pid; wait; exit $status");
    assert_split_in("window.csv", "parked", 0, 30, 800);
    ck_assert_double_gt(ms_in("window.csv", "works", "worktime"), 5);
}

START_TEST(a_wait_while_disabled_is_not_taken_from_later_work) {
    play(_i, "skips_its_sleep");
    assert_split("skips_its_sleep", 98, 110, 0);
}

START_TEST(a_child_waits_from_its_fork) {
    play(_i, "sleeps_in_a_child");
    assert_split("sleeps_in_a_child", 98, 125, 120);
    assert_split("works", 48, 60, 0);
}

START_TEST(threads_that_share_a_processor_are_preempted) {
    play(_i, "crowded");
    assert_split("works", 297, 320, 0);
    ck_assert_double_gt(ms_in("prof/profile.csv", "works", "preempted"), 200);
    ck_assert_double_lt(ms_in("prof/profile.csv", "works", "blocked"), 1);
}

static void assert_work_is_processor_time(int mode, const char *name, double tolerance) {
    double cpu_ms = g_ascii_strtod(play(mode, name).out, NULL);
    double work_ms = (double)query_number("prof", "SELECT sum(worktime_ns) FROM edges") / 1e6;
    ck_assert_double_eq_tol(work_ms, cpu_ms, cpu_ms * tolerance);
}

START_TEST(being_preempted_in_a_hook_does_not_pass_for_work) {
    assert_work_is_processor_time(_i, "crowded_steps", 0.1);
}

START_TEST(many_very_short_waits_do_not_pass_for_work) {
    assert_work_is_processor_time(_i, "handoffs", 0.2);
}

SUITE(waiting) {
    const int all = G_N_ELEMENTS(modes);
    tcase_add_loop_test(tests, a_wait_goes_to_the_function_that_waited, 0, all);
    tcase_add_test(tests, the_sampled_clock_tells_waits_too);
    tcase_add_test(tests, the_cpu_clock_has_only_work);
    tcase_add_loop_test(tests, threads_that_are_parked_at_exit_did_no_work, 0, all);
    tcase_add_test(tests, waits_can_be_left_unmeasured_to_spare_their_system_calls);
    tcase_add_test(tests, that_holds_with_no_launcher);
    tcase_add_loop_test(tests, a_killed_process_tells_its_parked_threads_from_its_working_one, 0,
                        all);
    tcase_add_loop_test(tests, a_section_has_its_own_part_of_a_long_gap, 0, all);
    tcase_add_test(tests, a_window_has_its_own_part_of_a_long_gap);
    tcase_add_loop_test(tests, a_wait_while_disabled_is_not_taken_from_later_work, 0, all);
    tcase_add_loop_test(tests, a_child_waits_from_its_fork, 0, all);
    tcase_add_loop_test(tests, threads_that_share_a_processor_are_preempted, 0, all);
    tcase_add_loop_test(tests, being_preempted_in_a_hook_does_not_pass_for_work, 0, 2);
    tcase_add_loop_test(tests, many_very_short_waits_do_not_pass_for_work, 0, 2);
}
