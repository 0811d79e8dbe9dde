// `callprof report --pid`, on a server that does nothing unless the test asks.
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

#define RUN "callprof run -q -o final"
#define BARE "env CALLPROF_QUIET=1 LD_PRELOAD=\"$LIBCALLPROF\""

// `start` sets $pid. Between `watch` and `stop` lies a window, whose profile goes to prof/.
static const char prelude[] =
    "set -e; mkfifo requests answers second;"
    "start() { \"$@\" <requests >answers & pid=$!; exec 3>requests 4<answers; read -r _ <&4; };"
    "ask() { for each; do printf %s \"$each\" >&3; read -r _ <&4; done; };"
    "watch() { callprof report --pid $pid --for 1h --format profile -o prof 2>log 3>&- &"
    "  watcher=$!; until grep -qs watching log; do kill -0 $watcher; sleep 0.01; done; };"
    "stop() { kill -INT $watcher; wait $watcher; };"
    "snap() { callprof report --pid $pid --format profile -o prof; };"
    "finish() { exec 3>&-; wait $pid; };";

static struct outcome session(const char *launcher, const char *steps) {
    struct outcome outcome = shell("%s start %s ./server; %s", prelude, launcher, steps);
    ck_assert_msg(outcome.status == 0, "exited %d: %.1500s", outcome.status, outcome.err);
    return outcome;
}

static uint64_t self_ns(const char *func) {
    struct csv_table table = csv_table_read("prof/profile.csv");
    return csv_nanoseconds(table, csv_function_row(table, func), "tottime");
}

static void build_server(void) {
    variant_build(GCC_O2, "live/server.c", "-pthread", "server");
}

static const char *const launchers[] = {
    BARE,
    RUN " --",
    RUN " --clock cpu --",
    RUN " --clock monotonic --",
    RUN " --clock sampled --",
    RUN " --throttle --",
    BARE " sh -c '\"$@\"; true' -",
};

START_TEST(the_profile_so_far_has_open_calls_and_leaves_the_run_whole) {
    session(launchers[_i],
            "ask s s; snap; ask s; finish; test -d final || mv callprof-server-* final");
    assert_profile("prof",
                   "obey>serve=2 serve>leaf=10 main>await_request=2..3 >main=1 processes=1");
    assert_totals_are_evened_out("prof");
    ck_assert_str_eq(query_text("prof", "SELECT ending FROM run"), "is still running");
    assert_profile("final", "obey>serve=3 warnings=0");
    ck_assert_str_eq(query_text("final", "SELECT ending FROM processes"), "exited 0");
}

// Enough calls for the hooks to change the way in which they count them, before and within it.
START_TEST(a_window_under_fast_has_exact_counts) {
    session(RUN " --fast --",
            "ask $(yes s | head -n 150); watch; ask $(yes s | head -n 200); stop; ask s; finish");
    assert_profile("prof", "obey>serve=200 serve>leaf=1000");
    assert_profile("final", "obey>serve=351 serve>leaf=1755");
}

START_TEST(a_window_holds_only_what_happened_in_it) {
    session(launchers[_i], "ask l s j j v A ] B; watch; ask s s j ] v C ] D; stop; finish");
    assert_contains(read_file("log"), "interrupted");
    assert_profile("prof",
                   "obey>serve=2 serve>leaf=10 visit>leaf=1 threads=2 repairs=1 warnings=0");
    ck_assert_str_eq(
        query_text("prof",
                   "SELECT func, sum(ncalls) FROM paths JOIN functions f ON f.id = function"
                   " WHERE func IN ('leaf', 'serve') GROUP BY paths.id ORDER BY func, 2"),
        "leaf|1\nleaf|10\nserve|2");
    assert_totals_are_evened_out("prof");
    // It took most of the time before, so the least error in the tick rate would bring it back.
    assert_lacks(read_file("prof/profile.csv"), "warm_up");
    ck_assert_str_eq(query_text("prof", "SELECT name, count FROM timers"), "serve|2");
    ck_assert_str_eq(query_text("prof", "SELECT name FROM sections"), "section_B\nsection_C");
}

START_TEST(a_call_that_is_open_throughout_gets_the_windows_time) {
    session(launchers[_i],
            "ask b; sleep 0.3; callprof report --pid $pid --for 100ms --format profile -o prof; "
            "finish");
    assert_profile("prof", ">spin=0");
    uint64_t wall_ns = query_number("prof", "SELECT wall_ns FROM run");
    ck_assert_uint_ge(wall_ns, 99000000);
    ck_assert_uint_gt(self_ns("spin"), 0);
    ck_assert_uint_lt(self_ns("spin"), wall_ns + 150000000);
    ck_assert_uint_eq(query_number("prof",
                                   "SELECT count(*) FROM edges JOIN functions ON callee = "
                                   "functions.id WHERE func = 'main' AND tottime_ns > 0"),
                      0);
}

START_TEST(a_process_that_exits_ends_the_window) {
    session(launchers[_i], "ask s; watch; ask s s; finish; wait $watcher");
    assert_profile("prof", "obey>serve=2");
    assert_contains(read_file("log"), "exited 0 during the window");
    assert_lacks(shell_ok("find ."), ".record");
}

START_TEST(a_killed_process_is_timed_up_to_its_end) {
    session(BARE, "watch; sleep 0.1; kill -KILL $pid; wait $watcher");
    assert_contains(read_file("log"), "during the window");
    assert_lacks(read_file("log"), "unobserved");
    ck_assert_uint_ge(self_ns("await_request"), 100000000);
}

START_TEST(a_descendant_that_starts_in_the_window_is_taken_in) {
    session(RUN " -- sh -c '\"$1\"; exec \"$1\" <second' -",
            "watch; ask s; exec 3>&-; exec 3>second; read -r _ <&4; ask s s;"
            "until test $(ls -l /proc/$watcher/fd | grep -c '[.]record') = 2; do sleep 0.01; done;"
            "stop; finish");
    assert_profile("prof", "obey>serve=3 main>warm_up=1 processes=2");
    assert_contains(read_file("log"), "1 ended during the window");
}

START_TEST(a_process_whose_first_thread_has_ended_is_read) {
    session(BARE,
            "ask s b x; until grep -q zombie /proc/$pid/status; do sleep 0.01; done;"
            "snap || true; kill -KILL $pid");
    assert_profile("prof", "obey>serve=1");
}

START_TEST(a_record_is_read_while_it_grows) {
    session(
        BARE " CALLPROF_DIR='a b\nc'",
        "ask g; for i in $(seq 15); do callprof report --pid $pid --top 1; done; kill -KILL $pid");
}

START_TEST(a_deleted_record_is_read_or_explained) {
    struct outcome outcome = session(BARE,
                                     "ask s; rm -r callprof-server-*; snap || true;"
                                     "cat /proc/$pid/map_files/$(ls /proc/$pid/map_files | head "
                                     "-1) >/dev/null && echo allowed; kill -KILL $pid");
    if (strstr(outcome.out, "allowed")) {
        assert_profile("prof", "obey>serve=1");
    } else {
        assert_contains(outcome.err, "was deleted");
    }
}

START_TEST(a_process_in_a_container_is_read_with_its_names_and_cpu_time) {
    shell_ok("mkdir inside");
    if (shell("unshare -rmpf mount -t tmpfs none inside").status != 0) skip_test("unshare -rmpf");
    session(
        "unshare -rmpf sh -c 'mount -t tmpfs none inside && cp $1 inside && cd inside &&"
        " CALLPROF_CLOCK=cpu LD_PRELOAD=\"$LIBCALLPROF\" $1; true' -",
        "ask b; watch; ask s; sleep 0.2; finish; wait $watcher; mv prof ended;"
        "start unshare -rpf " BARE " CALLPROF_CLOCK=cpu ./server; ask b; sleep 0.2; snap; finish");
    assert_profile("ended", "obey>serve=1");
    ck_assert_uint_gt(self_ns("spin"), 1000000);
}

START_TEST(a_folder_with_a_run_in_progress_says_how_to_read_it) {
    shell_ok(RUN " -- ./server </dev/null");
    struct outcome outcome = session(
        RUN " --",
        "echo $pid; callprof report final >old; finish; callprof report final 2>later >new");
    assert_contains(outcome.err, "a run is in progress in final, and is not in this report");
    assert_contains(outcome.err, keep(g_strconcat("callprof report --pid ", outcome.out, NULL)));
    ck_assert_str_eq(read_file("later"), "");
}

START_TEST(a_folder_says_that_its_latest_run_was_cut_short) {
    shell_ok(RUN " -- ./server </dev/null");
    struct outcome outcome = session(
        RUN " --",
        "board=$(tr '\\0' '\\n' </proc/$(pgrep -P $pid)/environ | sed -n 's/^CALLPROF_BOARD=//p');"
        "kill -KILL $pid; finish || true; callprof report final;"
        "rm -f \"$board\" \"${board%/*}\"/*.record; rmdir \"${board%/*}\" \"${board%/*/*}\"");
    assert_contains(outcome.err, "was cut short");
}

static const struct {
    const char *launcher, *message;
} unreadable[] = {
    {"", "is not being profiled"},
    {BARE " sh -c 'echo; read -r _ || true'", "has recorded nothing yet"},
    {RUN " -- sh -c 'echo; read -r _ || true'", "has recorded nothing yet"},
    {"prlimit --fsize=4096:unlimited " BARE, "keeps its record in private memory"},
};

START_TEST(a_process_with_no_record_is_explained) {
    struct outcome outcome = session(unreadable[_i].launcher, "snap || echo status $?; finish");
    ck_assert_str_eq(outcome.out, "status 2\n");
    assert_contains(outcome.err, unreadable[_i].message);
    ck_assert(!g_file_test("prof", G_FILE_TEST_EXISTS));
}

START_TEST(a_process_out_of_reach_is_explained) {
    if (shell("unshare -U true").status != 0) skip_test("unshare -U");
    struct outcome outcome = session(BARE, "unshare -U callprof report --pid $pid || true; finish");
    assert_contains(outcome.err, "Permission denied; run callprof as the process's user");
}

static const struct {
    const char *arguments, *message;
} mistakes[] = {
    {"--pid 2147483647", "there is no process 2147483647"},
    {"--pid 0", "--pid needs the number of one process"},
    {"--pid '12 13'", "--pid needs the number of one process"},
    {"--pid $$ prof", "not both"},
    {"prof --for 1s", "--for needs --pid"},
    {"--pid $$ --for soon", "--for needs a duration"},
    {"--pid $$ --for 1h -o missing/report.txt", "missing/report.txt"},
};

START_TEST(a_mistake_is_named) {
    struct outcome outcome = shell("callprof report %s", mistakes[_i].arguments);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, mistakes[_i].message);
}

START_TEST(a_func_is_checked_before_the_window) {
    struct outcome outcome =
        session(BARE,
                "callprof report --pid $pid --for 1h --callers servee 2>log || echo refused $?;"
                "callprof report --pid $pid --for 1ms --callers serve >table; finish");
    assert_contains(outcome.out, "refused 2");
    assert_contains(read_file("log"), "did you mean serve");
    // The server has this function, though nobody has asked it to call it.
    assert_contains(outcome.err, "did not run in the window");
}

SUITE(live) {
    const int modes = G_N_ELEMENTS(launchers);
    tcase_add_checked_fixture(tests, build_server, NULL);
    tcase_add_loop_test(tests, the_profile_so_far_has_open_calls_and_leaves_the_run_whole, 0,
                        modes);
    tcase_add_test(tests, a_window_under_fast_has_exact_counts);
    tcase_add_loop_test(tests, a_window_holds_only_what_happened_in_it, 0, modes);
    tcase_add_loop_test(tests, a_call_that_is_open_throughout_gets_the_windows_time, 0, modes);
    tcase_add_loop_test(tests, a_process_that_exits_ends_the_window, 0, 2);
    tcase_add_test(tests, a_func_is_checked_before_the_window);
    tcase_add_test(tests, a_killed_process_is_timed_up_to_its_end);
    tcase_add_test(tests, a_descendant_that_starts_in_the_window_is_taken_in);
    tcase_add_test(tests, a_process_whose_first_thread_has_ended_is_read);
    tcase_add_test(tests, a_record_is_read_while_it_grows);
    tcase_add_test(tests, a_deleted_record_is_read_or_explained);
    tcase_add_test(tests, a_process_in_a_container_is_read_with_its_names_and_cpu_time);
    tcase_add_test(tests, a_folder_with_a_run_in_progress_says_how_to_read_it);
    tcase_add_test(tests, a_folder_says_that_its_latest_run_was_cut_short);
    tcase_add_loop_test(tests, a_process_with_no_record_is_explained, 0, G_N_ELEMENTS(unreadable));
    tcase_add_test(tests, a_process_out_of_reach_is_explained);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, G_N_ELEMENTS(mistakes));
}
