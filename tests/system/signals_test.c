// How `callprof run` and `callprof bench` answer signals and limits, at each stage of their lives.
#include <signal.h>

#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

#define AWAIT(condition) "until " condition "; do sleep 0.01; done; "

static void build_app(void) {
    variant_build(GCC_O2, "hosts/small.c", "", "app");
}

// Runs `script` at a terminal, at which `typing` types.
static struct outcome at_terminal(const char *script, const char *typing) {
    need_terminal();
    write_file("script", script);
    return shell("{ %s; } | script -qec 'exec bash script' /dev/null", typing);
}

static const struct stage {
    const char *command, *moment;
    bool leaves_profile;
} stages[] = {
    {"callprof run -o prof -- ./app wait", "test -e ready", true},
    {"callprof run -o prof --linger 1h -- sh -c './app; echo $$ >pid; sleep 20 &'",
     "test -s pid && test ! -e /proc/$(cat pid)", true},
    {"callprof bench -- ./app wait", "test -e ready", false},
};

START_TEST(ctrl_c_stops_the_script_and_keeps_the_calls) {
    const struct stage *stage = &stages[_i];
    struct outcome outcome =
        at_terminal(keep(g_strconcat(stage->command, "\necho went on\n", NULL)),
                    keep(g_strdup_printf(AWAIT("%s") "printf '\\3'", stage->moment)));
    assert_lacks(outcome.out, "went on");
    ck_assert_int_eq(outcome.status, 128 + SIGINT);
    if (stage->leaves_profile) assert_profile("prof", "main>leaf=3");
}

START_TEST(a_command_that_handles_ctrl_c_lets_the_script_go_on) {
    struct outcome outcome = at_terminal(
        "callprof run -o prof -- sh -c 'trap \"exit 0\" INT; ./app wait'\necho went on $?\n",
        AWAIT("test -e ready") "printf '\\3'");
    assert_contains(outcome.out, "went on 0");
}

// Writers of a folder take turns, so holding its lock keeps the launcher from finishing.
#define HOLD_UP_WRITING                                                                      \
    "set -m; callprof run -o prof -- sh -c './app; touch ready;"                             \
    " until test -e locked; do sleep 0.01; done' 2>log &"                                    \
    " until test -e ready; do sleep 0.01; done; exec 9>prof/.callprof-lock; flock 9; touch " \
    "locked;"                                                                                \
    " until grep -q \"> FLOCK.* $! \" /proc/locks; do kill -0 $! || exit; sleep 0.01; done;"

START_TEST(a_signal_during_the_writing_waits_for_the_profile) {
    int number = _i ? SIGTERM : SIGINT;
    ck_assert_int_eq(shell(HOLD_UP_WRITING "kill -%d $!; exec 9<&-; wait $!", number).status,
                     128 + number);
    assert_profile("prof", "main>leaf=3 warnings=0");
}

START_TEST(a_second_ctrl_c_ends_the_writing_and_leaves_the_records) {
    struct outcome outcome = shell(
        HOLD_UP_WRITING "kill -INT $!; " AWAIT("grep -q another log") "kill -INT $!; wait $!");
    ck_assert_int_eq(outcome.status, 128 + SIGINT);
    shell_ok("callprof report prof --format profile -o kept");
    assert_profile("kept", "main>leaf=3");
}

START_TEST(a_command_that_suspends_itself_gives_the_shell_back) {
    struct outcome outcome = at_terminal(
        "set -m; callprof run -q -o prof -- sh -c 'kill -TSTP $$; ./app'\n"
        "echo stopped $?; fg; echo ended $?; touch over\n",
        AWAIT("test -e over") "true");
    assert_contains(outcome.out, "stopped 148");
    assert_contains(outcome.out, "ended 0");
    assert_profile("prof", "main>leaf=3");
}

START_TEST(a_program_does_not_wait_for_a_launcher_that_was_killed) {
    // The library gives up on a launcher that merely hangs after 30 s.
    struct outcome outcome = shell(
        "callprof run -o prof --only leaf -- sh -c 'kill -KILL $PPID; timeout 20 ./app' | cat");
    ck_assert_str_eq(outcome.out, "done\n");
    shell("callprof report prof");
}

START_TEST(linger_can_be_zero) {
    assert_contains(shell("callprof run -o prof --linger 0 -- sh -c './app; sleep 1000 >&- 2>&- &"
                          " echo $! >pid'; kill $(<pid)")
                        .err,
                    "left processes running");
    ck_assert_int_eq(shell("callprof run --linger s -- ./app").status, 2);
}

START_TEST(a_small_stack_limit_is_the_programs_alone) {
    ck_assert_str_eq(shell_ok("ulimit -s 64; callprof run -o prof -- sh -c './app; ulimit -s' &&"
                              " callprof report prof --format html -o page.html &&"
                              " callprof bench --runs 1 --watch leaf ./app >table"),
                     "done\n64\n");
    assert_profile("prof", "main>leaf=3 warnings=0");
}

SUITE(signals) {
    tcase_add_checked_fixture(tests, build_app, NULL);
    tcase_add_loop_test(tests, ctrl_c_stops_the_script_and_keeps_the_calls, 0,
                        G_N_ELEMENTS(stages));
    tcase_add_test(tests, a_command_that_handles_ctrl_c_lets_the_script_go_on);
    tcase_add_loop_test(tests, a_signal_during_the_writing_waits_for_the_profile, 0, 2);
    tcase_add_test(tests, a_second_ctrl_c_ends_the_writing_and_leaves_the_records);
    tcase_add_test(tests, a_command_that_suspends_itself_gives_the_shell_back);
    tcase_add_test(tests, a_program_does_not_wait_for_a_launcher_that_was_killed);
    tcase_add_test(tests, linger_can_be_zero);
    tcase_add_test(tests, a_small_stack_limit_is_the_programs_alone);
}
