// What a run's profile says of processes that were missed or ended early, and of earlier runs.
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

static void build_app(void) {
    variant_build(GCC_O2, "hosts/small.c", "", "app");
}

static const char *const shortfalls[][2] = {
    {"callprof run -o new -- sh -c './app; (ulimit -f 0; ./app) | cat'", "are lost"},
    {"cp -r old new; callprof run -o new -- true", "earlier run's profile"},
    {"cp -r old new; callprof run -o new -- ./missing", "earlier run's profile"},
    {"cp -r old new; callprof run -o new -- sh -c './app; kill -KILL $PPID'",
     "earlier run's profile"},
    {"for r in 0 1; do PMI_RANK=$r PMI_SIZE=2 callprof run -o new -- ./app; done;"
     " callprof run -o new -- true",
     "earlier run's profile"},
};

START_TEST(a_run_that_fell_short_is_neither_exact_nor_passed) {
    shell_ok("callprof run -o old -- ./app");
    shell("%s", shortfalls[_i][0]);
    const char *report = shell_ok("callprof report new");
    assert_contains(report, shortfalls[_i][1]);
    assert_lacks(report, "counts are exact");
    ck_assert_int_eq(shell("callprof diff old new --fail-above 500%%").status, 2);
    shell_ok("callprof run -o new -- ./app && callprof diff old new --fail-above 0");
}

START_TEST(bench_has_no_verdict_when_a_process_is_lost) {
    struct outcome outcome = shell(
        "callprof bench --runs 2 --min-change 1000000%% --watch main --save b.json --against"
        " \"sh -c ./app\" -- sh -c './app; (ulimit -f 0; ./app) | cat'");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "no verdict, as calls are missing");
    ck_assert(!g_file_test("b.json", G_FILE_TEST_EXISTS));
}

START_TEST(a_child_that_calls_exit_directly_has_its_status) {
    variant_build(GCC_O2, "hosts/children.c", "", "children");
    shell_ok("callprof run -o prof -- ./children");
    ck_assert_str_eq(query_text("prof", "SELECT ending FROM processes ORDER BY id"),
                     "exited 0\nexited 3\nexited 4\nended by a signal, _exit or exec");
}

START_TEST(the_sampler_needs_no_inotify) {
    const char *without = "unshare -Ur sh -c 'echo 0 >/proc/sys/user/max_inotify_instances &&";
    if (shell("%s true'", without).status != 0) skip_test("unshare -Ur");
    variant_build(GCC_O2, "modes/spins.c", "", "spins");
    shell_ok("%s callprof run -o prof --clock sampled -- ./spins'", without);
    ck_assert_uint_gt(query_number("prof", "SELECT sum(tottime_ns) FROM edges"), 100000000);
}

START_TEST(a_process_that_the_sampler_missed_has_empty_times) {
    struct outcome outcome = shell(
        "callprof run -o prof --clock sampled -- sh -c 'kill -STOP $PPID;"
        " until grep -q \"^State:.T\" /proc/$PPID/status; do :; done; ./app; kill -CONT $PPID'");
    assert_contains(outcome.err, "sampler missed a process");
    struct csv_table table = csv_table_read("prof/profile.csv");
    ck_assert_str_eq(csv_cell(table, csv_function_row(table, "leaf"), "ncalls"), "3");
    ck_assert_str_eq(csv_cell(table, csv_function_row(table, "leaf"), "tottime"), "");
    ck_assert_str_eq(query_text("prof", "SELECT count(cumtime) FROM function_totals"), "0");
}

START_TEST(a_process_that_outlives_the_sampler_has_empty_times) {
    shell_ok(
        "callprof run -o cut --clock sampled -- sh -c 'echo $$ >pid; exec ./app wait' >/dev/null &"
        " until test -e ready; do sleep 0.01; done; sleep 0.1; kill -KILL $!; sleep 0.7;"
        " callprof report --pid $(<pid) --format profile -o prof; kill $(<pid)");
    assert_contains(query_text("prof", "SELECT kind FROM warnings"), "missed_samples");
    ck_assert_str_eq(query_text("prof", "SELECT count(cumtime) FROM function_totals"), "0");
}

// With job control, the shell stands for one that a user types into; without, for a wrapper script.
START_TEST(a_command_typed_into_the_shell_of_srun_is_no_rank) {
    shell_ok(
        "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1 setsid -w bash -c"
        " 'export SLURM_TASK_PID=$$; set %cm; callprof run -o prof -- ./app; true'",
        _i ? '-' : '+');
    assert_profile(_i ? "prof" : "prof/rank-0", "main>leaf=3");
}

static const char *const awkward_names[] = {"two words", "it's \"$HOME\"", "-dash", "tab\there"};

START_TEST(advised_commands_work_when_pasted) {
    write_file("name", awkward_names[_i]);
    shell_ok(
        "set -e; n=$(<name); cp app \"./$n.bin\";"
        "paste() { tail -n 1 >advice; test -s advice; bash advice >answer; };"
        "callprof check -- \"$n.bin\" | grep -o 'callprof run .*' | paste;"
        "callprof run -- \"$n.bin\" 2>&1 | sed -n 's/.*did you mean \\(.*\\)?$/\\1/p' | paste;"
        "callprof run -o \"$n\" --section leaf --timer leaf -- ./app 2>screen;"
        "for label in Callers Section Phases; do sed -n \"s/^$label: *//p\" screen | paste; done;"
        "callprof run -o \"$n\" -- sh -c './app; kill -KILL $PPID' || true;"
        "callprof report -- \"$n\" 2>&1 | sed -n 's/.*read them with: //p' | paste;"
        "grep -q leaf answer");
}

SUITE(accounted) {
    tcase_add_checked_fixture(tests, build_app, NULL);
    tcase_add_loop_test(tests, a_run_that_fell_short_is_neither_exact_nor_passed, 0,
                        G_N_ELEMENTS(shortfalls));
    tcase_add_test(tests, bench_has_no_verdict_when_a_process_is_lost);
    tcase_add_test(tests, a_child_that_calls_exit_directly_has_its_status);
    tcase_add_test(tests, the_sampler_needs_no_inotify);
    tcase_add_test(tests, a_process_that_the_sampler_missed_has_empty_times);
    tcase_add_test(tests, a_process_that_outlives_the_sampler_has_empty_times);
    tcase_add_loop_test(tests, a_command_typed_into_the_shell_of_srun_is_no_rank, 0, 2);
    tcase_add_loop_test(tests, advised_commands_work_when_pasted, 0, G_N_ELEMENTS(awkward_names));
}
