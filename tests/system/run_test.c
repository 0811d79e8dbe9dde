// `callprof run` as a stand-in for its command, and what it says about mistakes.
#include <signal.h>
#include <sys/syscall.h>

#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

#define AWAIT_READY "until test -e ready; do sleep 0.01; done"

static void build_app(void) {
    variant_build(GCC_O2, "hosts/small.c", "", "app");
}

START_TEST(the_first_screen_goes_to_standard_error) {
    struct outcome outcome = shell("callprof run -o prof -- ./app");
    ck_assert_str_eq(outcome.out, "done\n");
    assert_contains(outcome.err, "callprof: ./app exited 0 after");
    assert_contains(outcome.err, "1 thread, 4 calls");
    assert_contains(outcome.err, "prof/profile.csv");
    ck_assert_str_eq(shell_ok("ls -A prof"),
                     "callers.csv\nprofile.csv\nprofile.db\nslowest.csv\nthreads.csv\n");
}

START_TEST(input_arguments_and_status_pass_through) {
    struct outcome outcome = shell(
        "echo in | callprof run -q -o prof -- sh -c './app; cat; echo \"$1\"; exit 9' - '-o *'");
    ck_assert_int_eq(outcome.status, 9);
    ck_assert_str_eq(outcome.out, "done\nin\n-o *\n");
    ck_assert_str_eq(outcome.err, "");
}

// As posix_spawn leaves them. libc's own functions refuse to touch these two.
static void ignore_the_signals_of_libc(void) {
    const uintptr_t action[4] = {(uintptr_t)SIG_IGN};
    for (int number = 32; number <= 33; number++) {
        ck_assert_int_eq(syscall(SYS_rt_sigaction, number, action, NULL, sizeof(uint64_t)), 0);
    }
}

START_TEST(the_command_inherits_the_same_descriptors_and_signal_state) {
    ignore_the_signals_of_libc();
    const char *probe =
        "sh -c 'ls /proc/self/fd; exec grep -E \"^Sig(Blk|Ign)\" /proc/self/status'";
    const char *setup = "trap '' USR1 PIPE; exec 7< app;";
    ck_assert_str_eq(shell_ok("%s callprof run -- %s", setup, probe),
                     shell_ok("%s %s; true", setup, probe));
}

START_TEST(closed_standard_streams_do_no_harm) {
    shell_ok("callprof run -o prof -- ./app <&- >&- 2>&-");
    assert_profile("prof", "main>leaf=3");
}

static const int passed_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1};

START_TEST(signals_are_passed_on) {
    int number = passed_signals[_i];
    struct outcome outcome =
        shell("ulimit -c 0; callprof run -q -o prof -- ./app wait & " AWAIT_READY
              "; kill -%d $!; wait $!",
              number);
    ck_assert_int_eq(outcome.status, 128 + number);
    assert_contains(query_text("prof", "SELECT ending FROM run"), sigabbrev_np(number));
    assert_profile("prof", "main>leaf=3 main>wait_for_signal=1");
}

START_TEST(ctrl_c_at_a_terminal_leaves_a_profile) {
    need_terminal();
    struct outcome outcome =
        shell("{ " AWAIT_READY
              "; sleep 0.05; printf '\\3'; } |"
              " script -qec 'exec callprof run -o prof -- ./app wait' /dev/null");
    ck_assert_int_eq(outcome.status, 128 + SIGINT);
    assert_contains(outcome.out, "was killed by SIGINT");
    // The open call is timed up to the end, which no hook saw.
    ck_assert_uint_gt(query_number("prof", "SELECT max(tottime_ns) FROM edges"), 40000000);
}

START_TEST(the_users_own_preload_is_kept) {
    variant_build(GCC_O2, "hosts/library.c", "-shared -fPIC -DNAME=alpha", "alpha.so");
    shell_ok("LD_PRELOAD=./alpha.so callprof run -q -o prof -- ./app");
    assert_profile("prof", "main>leaf=3 >loaded=1");
}

START_TEST(callprof_can_live_at_a_path_with_spaces) {
    shell_ok(
        "mkdir 'my tools' && cp \"$LIBCALLPROF\" \"$(command -v callprof)\" 'my tools' &&"
        " mv app 'my app' && 'my tools/callprof' run -q -o 'my prof' -- sh -c"
        " 'here=$PWD; cd /; \"$here/my app\"'");
    assert_profile("my prof", "main>leaf=3 warnings=0");
}

START_TEST(a_program_started_as_another_user_is_recorded) {
    if (shell("setpriv --reuid 65534 true").status != 0) skip_test("the right to change users");
    shell_ok(
        "cp \"$LIBCALLPROF\" \"$(command -v callprof)\" . &&"
        " ./callprof run -q -o prof -- setpriv --reuid 65534 ./app");
    assert_profile("prof", "main>leaf=3 warnings=0");
}

START_TEST(runs_can_nest) {
    shell_ok("callprof run -q -o outer -- sh -c './app; callprof run -q -o inner -- ./app'");
    assert_profile("outer", "main>leaf=3");
    assert_profile("inner", "main>leaf=3");
}

START_TEST(sanitizer_builds_are_profiled) {
    static const char *const flags[] = {"-fsanitize=address", "-fsanitize=undefined",
                                        "-fsanitize=thread"};
    int variant = _i % PLAIN_VARIANTS;
    variant_build(variant, "hosts/callbacks.c", flags[_i / PLAIN_VARIANTS], "app");
    // Older sanitizers cannot start under the wider address randomization of newer kernels.
    struct outcome outcome = variant_run(variant, "setarch -R ./app");
    ck_assert_msg(outcome.status == 0 && !*outcome.err, "%.1000s", outcome.err);
    assert_profile("prof", "main>direct=1 main>compare=1..2 >in_thread=1 main>on_signal=1");
}

START_TEST(a_sanitizers_finding_is_still_reported) {
    variant_build(GCC_O0, "hosts/small.c", "-fsanitize=address", "app");
    struct outcome outcome =
        shell("ASAN_OPTIONS=exitcode=42 callprof run -q -o prof -- setarch -R ./app overflow");
    ck_assert_int_eq(outcome.status, 42);
    assert_contains(outcome.err, "heap-buffer-overflow");
    assert_profile("prof", "main>leaf=3");
}

static const struct mistake {
    const char *command;
    int status;
    const char *cause;
} mistakes[] = {
    {"callprof run -o prof -- true", 0, "has no hooks"},
    {"callprof run -o prof -- true", 0, "callprof flags --after-inlining"},
    {"gcc -static -finstrument-functions \"$PROGRAMS/hosts/small.c\" -o app &&"
     " callprof run -o prof -- ./app",
     0, "static binary"},
    {"callprof run -o prof -- no-such-command", 127, "command not found"},
    {"callprof run -o prof -- app", 127, "did you mean ./app?"},
    {"chmod -x app; callprof run -o prof -- ./app", 126, "Permission denied"},
    {"callprof run -o prof -- sh -c './app; rm -r prof'", 0, "deleted during the run"},
    {"callprof run -o prof -- env -i ./app", 0, "nothing was recorded"},
    {"callprof run -o prof", 2, "name the command"},
    {"callprof run -o app/prof -- ./app", 2, "Not a directory"},
    {"callprof run -o /proc/prof -- ./app", 2, "/proc/prof"},
    {"callprof run -o prof --clock sundial -- ./app", 2, "sundial"},
};

START_TEST(a_mistake_gets_its_cause_and_leaves_no_folder) {
    struct outcome outcome = shell("%s", mistakes[_i].command);
    ck_assert_int_eq(outcome.status, mistakes[_i].status);
    assert_contains(outcome.err, mistakes[_i].cause);
    ck_assert(!g_file_test("prof", G_FILE_TEST_EXISTS));
}

START_TEST(an_earlier_profile_is_replaced_only_by_a_complete_one) {
    shell_ok(
        "callprof run -o prof -- ./app && echo mine > prof/notes.txt && cp -r prof before &&"
        " callprof run -o prof -- true && rm prof/.callprof-outdated && diff -r before prof &&"
        " callprof run -o prof -- sh -c './app; ./app; cmp before/profile.db prof/profile.db'");
    assert_profile("prof", "main>leaf=6");
    ck_assert_str_eq(read_file("prof/notes.txt"), "mine\n");
}

START_TEST(a_users_file_in_the_way_stops_the_run_before_it_starts) {
    struct outcome outcome =
        shell("mkdir prof; echo mine > prof/profile.csv; callprof run -o prof -- ./app");
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(outcome.out, "");
    assert_contains(outcome.err, "profile.csv");
    ck_assert_str_eq(read_file("prof/profile.csv"), "mine\n");
}

START_TEST(records_that_the_command_deletes_are_missed) {
    struct outcome outcome = shell("callprof run -o prof -- sh -c './app; rm -r prof; ./app'");
    assert_profile("prof", "main>leaf=3 warnings=1");
    assert_contains(outcome.err, "deleted during the run");
}

START_TEST(a_process_that_outlasts_the_wait_is_reported_as_running) {
    struct outcome outcome = shell(
        "callprof run -o prof --linger 10ms -- sh -c './app wait"
        " > /dev/null 2>&1 & echo $! > pid; " AWAIT_READY "'; kill $(< pid)");
    assert_contains(outcome.err, "left processes running");
    assert_profile("prof", "main>leaf=3 main>wait_for_signal=1");
    ck_assert_str_eq(query_text("prof", "SELECT ending FROM processes"), "is still running");
}

SUITE(run) {
    tcase_add_checked_fixture(tests, build_app, NULL);
    tcase_add_test(tests, the_first_screen_goes_to_standard_error);
    tcase_add_test(tests, input_arguments_and_status_pass_through);
    tcase_add_test(tests, the_command_inherits_the_same_descriptors_and_signal_state);
    tcase_add_test(tests, closed_standard_streams_do_no_harm);
    tcase_add_loop_test(tests, signals_are_passed_on, 0, G_N_ELEMENTS(passed_signals));
    tcase_add_test(tests, ctrl_c_at_a_terminal_leaves_a_profile);
    tcase_add_test(tests, the_users_own_preload_is_kept);
    tcase_add_test(tests, callprof_can_live_at_a_path_with_spaces);
    tcase_add_test(tests, a_program_started_as_another_user_is_recorded);
    tcase_add_test(tests, runs_can_nest);
    tcase_add_loop_test(tests, sanitizer_builds_are_profiled, 0, 3 * PLAIN_VARIANTS);
    tcase_add_test(tests, a_sanitizers_finding_is_still_reported);
    tcase_add_loop_test(tests, a_mistake_gets_its_cause_and_leaves_no_folder, 0,
                        G_N_ELEMENTS(mistakes));
    tcase_add_test(tests, an_earlier_profile_is_replaced_only_by_a_complete_one);
    tcase_add_test(tests, a_users_file_in_the_way_stops_the_run_before_it_starts);
    tcase_add_test(tests, records_that_the_command_deletes_are_missed);
    tcase_add_test(tests, a_process_that_outlasts_the_wait_is_reported_as_running);
}
