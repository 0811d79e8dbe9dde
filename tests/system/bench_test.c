// Runs `callprof bench` on real programs. A sleep is never short, so times are checked from below,
// and against one another. Verdicts are forced by editing the baseline.
#include "tests/support/csv_table.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define MS UINT64_C(1000000)
#define BENCH "callprof bench --runs 2 "

static void build(const char *name, const char *flags) {
    shell_ok("gcc -O2 -g -finstrument-functions \"$PROGRAMS/bench/%s.c\" -o %s %s", name, name,
             flags);
}

static struct csv_table measure(const char *arguments) {
    return csv_table_parse(shell_ok(BENCH "--format csv %s", arguments), ',');
}

static uint64_t mean_ns(struct csv_table table, int row) {
    return csv_nanoseconds(table, row, "mean_s");
}

// Leaves b.json, in which every time is `seconds`, with no noise.
static void save_baseline(const char *arguments, const char *seconds) {
    shell_ok(BENCH
             "--save b.json %s && sed -Ei 's/(mean_s\": )[^,]*/\\1%s/;"
             " s/((stddev|overhead)_s\": )[^,]*/\\10/' b.json",
             arguments, seconds);
}

START_TEST(workloads_warm_up_and_take_turns_with_no_input_or_output) {
    write_file("note", "echo $1 >>order; cat >>order; echo noise; echo noise >&2");
    struct outcome outcome =
        shell("echo input | " BENCH "--workload a='sh note a' --workload b='sh note b'");
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_str_eq(read_file("order"), "a\nb\nb\na\na\nb\n");
    ck_assert(g_str_has_prefix(outcome.out, "Times (mean ± σ of 2 runs)\n"));
    ck_assert_str_eq(outcome.err, "");
}

START_TEST(each_function_gets_its_own_time_once_or_none) {
    build("naps", "");
    struct csv_table table = measure(
        "--watch descend --watch nap=work --watch compile -- sh -c './naps descend=50 set_up=20'");
    ck_assert_uint_ge(mean_ns(table, 0), 50 * MS);
    ck_assert_str_eq(csv_cell(table, 1, "column"), "nap");
    ck_assert_uint_ge(mean_ns(table, 1), 70 * MS);
    ck_assert_str_eq(csv_cell(table, 2, "mean_s"), "");
    ck_assert_uint_ge(mean_ns(table, 3), mean_ns(table, 0) + 19 * MS);
    const char *text =
        shell_ok("callprof bench --runs 4 --watch compile --watch descend ./naps sometimes=1");
    assert_contains(text, "(2 of 4 runs)");
    assert_contains(text, " n/a ");
    assert_contains(text, "descend never ran");
}

START_TEST(within_leaves_out_set_up_and_takes_in_other_threads) {
    build("naps", "");
    struct csv_table table =
        measure("--within delegate --watch work --watch set_up ./naps set_up=500 delegate=20");
    ck_assert_uint_ge(mean_ns(table, 0), 20 * MS);
    ck_assert_uint_eq(csv_count(table, 1, "runs"), 0);
    ck_assert_uint_ge(mean_ns(table, 2), mean_ns(table, 0));
    ck_assert_uint_lt(mean_ns(table, 2), 500 * MS);
    table = measure("--within compile ./naps set_up=10 compile=20");
    ck_assert_uint_ge(mean_ns(table, 0), 20 * MS);
    ck_assert_uint_eq(csv_count(measure("--within compile ./naps set_up=1"), 0, "runs"), 0);
    ck_assert_int_eq(
        shell(BENCH "--within compile --against './naps set_up=1' ./naps set_up=1").status, 2);
}

START_TEST(a_watch_that_matches_nothing_is_an_error_with_its_cause) {
    build("naps", "");
    struct outcome typo = shell(BENCH "--watch compil --save b.json ./naps");
    ck_assert_int_eq(typo.status, 2);
    assert_contains(typo.err, "--watch 'compil' matched no function; did you mean compile?");
    shell_ok("test ! -e b.json");
    struct outcome plain = shell(BENCH "--watch compile true");
    ck_assert_int_eq(plain.status, 2);
    assert_contains(plain.err, "true has no hooks");
}

START_TEST(a_static_program_is_timed_as_a_total) {
    build("naps", "-static -o alone");
    build("naps", "");
    struct csv_table table = measure(
        "--watch compile --workload a='./naps compile=1' --workload b='./alone compile=20' 2>log");
    ck_assert_uint_eq(csv_count(table, 2, "runs"), 0);
    ck_assert_uint_ge(mean_ns(table, 3), 20 * MS);
    assert_contains(read_file("log"), "No function can be timed in b: ./alone is a static binary");
}

// Timing every call would add more than 100 ms of hooks to these programs.
static void assert_no_hooks_were_timed(struct csv_table table) {
    for (int row = 0; row < table.rows; row++) {
        ck_assert_uint_lt(csv_nanoseconds(table, row, "overhead_s"), MS);
    }
}

START_TEST(a_macro_that_became_an_inline_function_is_no_regression) {
    build("checksum", "-o macro");
    build("checksum", "-DAS_FUNCTION");
    assert_no_hooks_were_timed(measure("./checksum"));
    assert_no_hooks_were_timed(csv_table_parse(
        shell_ok(
            "callprof bench --format csv --watch checksum --min-change 300%% --against ./macro "
            "./checksum"),
        ','));
    struct outcome unjudged =
        shell(BENCH "--format csv --watch checksum --watch mix --against ./macro ./checksum");
    ck_assert_int_eq(unjudged.status, 2);
    struct csv_table hooked = csv_table_parse(unjudged.out, ',');
    ck_assert_str_eq(csv_cell(hooked, 0, "verdict"), "overhead");
    ck_assert_str_eq(csv_cell(hooked, 2, "verdict"), "overhead");
}

START_TEST(the_format_that_makes_many_calls_is_not_taken_for_the_slower) {
    build("images", "");
    assert_contains(shell_ok(BENCH "--watch save -L format bytewise,blockwise ./images {format}"),
                    "Best for save: format=bytewise");
    const char *hooked = shell_ok(
        BENCH "--watch save --watch put_byte -L format bytewise,blockwise ./images {format}");
    assert_contains(hooked, "(overhead)");
    assert_contains(hooked, "Best for save: no verdict");
    assert_contains(hooked, "Best overall: no verdict");
}

START_TEST(a_regression_exits_1_and_does_not_replace_its_own_baseline) {
    save_baseline("sleep 0.01", "0.001");
    const char *before = read_file("b.json");
    struct outcome slower = shell(BENCH "--sigma 0 --baseline b.json --save b.json sleep 0.01");
    ck_assert_int_eq(slower.status, 1);
    assert_contains(slower.out, "%) slower\n");
    assert_lacks(slower.out, "\033");
    assert_contains(slower.err, "did not write b.json");
    ck_assert_str_eq(read_file("b.json"), before);
    struct outcome single = shell(BENCH "--runs 1 --baseline b.json --save b.json sleep 0.01");
    ck_assert_int_eq(single.status, 2);
    assert_contains(single.out, "no verdict: one run");
    ck_assert_str_eq(read_file("b.json"), before);

    save_baseline("sleep 0.01", "1000");
    assert_contains(shell_ok(BENCH "--baseline b.json --save b.json sleep 0.01"), "%) faster\n");
    assert_lacks(read_file("b.json"), "\"mean_s\": 1000");
}

START_TEST(a_baseline_is_matched_by_name_and_its_gaps_are_named) {
    build("naps", "");
    save_baseline("--watch work --workload gone=./naps --workload kept=./naps", "1000");
    shell_ok("sed -i 's/\"host\": \"/&other-/' b.json");
    struct csv_table table = measure(
        "--baseline b.json --watch main --workload kept=./naps --workload new=./naps 2>log");
    ck_assert_str_eq(csv_cell(table, 0, "verdict"), "no_reference");
    ck_assert_str_eq(csv_cell(table, 1, "verdict"), "faster");
    ck_assert_str_eq(csv_cell(table, 3, "verdict"), "no_reference");
    assert_contains(read_file("log"), "from another machine (host other-");
    assert_contains(read_file("log"), "workloads that are not measured now: 'gone'");
    assert_contains(read_file("log"), "columns that are not measured now: 'work'");
}

START_TEST(against_judges_one_build_by_another) {
    build("naps", "");
    struct outcome slower = shell(BENCH
                                  "--sigma 0 --watch compile --against './naps compile=1' "
                                  "./naps compile=300");
    ck_assert_int_eq(slower.status, 1);
    assert_contains(slower.out, "Regression: 2 slower");
    struct outcome broken = shell(BENCH "--against false true");
    ck_assert_int_eq(broken.status, 1);
    assert_contains(broken.out, "FAIL command (reference): exited 1");
}

// Each build's runs take from one to three times its shortest, so their deviations overlap.
START_TEST(runs_that_take_turns_show_a_change_smaller_than_their_noise) {
    write_file("job", "echo >>$1; sleep $(($2 * (1 + $(wc -l <$1) % 3)))e-3");
    struct outcome outcome =
        shell("callprof bench --runs 15 --against 'sh job old 30' sh job new 70");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.out, "Regression: 1 slower, 0 faster, 0 unchanged (99% confidence)");
}

START_TEST(strict_fails_a_comparison_that_is_inconclusive) {
    write_file("job", "rmdir turn && sleep 0.5 || mkdir turn");
    assert_contains(shell_ok(BENCH "--against 'sleep 0.1' sh job"), "\nInconclusive: ");
    struct outcome strict = shell(BENCH "--strict -L a 1 --against 'sleep 0.1' sh job {a}");
    ck_assert_int_eq(strict.status, 1);
    assert_contains(strict.out, ") inconclusive\n");
}

START_TEST(failures_give_their_reasons_and_stop_nothing_else) {
    write_file("job",
               "case $1 in\n"
               "error) seq 100000 >&2; echo 'no such format' >&2; exit 3;;\n"
               "crash) kill -SEGV $$;;\n"
               "hang) sleep 1000 & echo $! >sleeper; wait;;\n"
               "esac\n");
    struct outcome outcome = shell(BENCH "--timeout 2s -L way error,crash,hang,fine sh job {way}");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.out, "FAIL way=error: exited 3: no such format\n");
    assert_contains(outcome.out, "FAIL way=crash: was killed by SIGSEGV\n");
    assert_contains(outcome.out, "FAIL way=hang: timed out after 2.00 s\n");
    assert_contains(outcome.out, "Best overall: way=fine");
    shell_ok("test -s sleeper && test ! -e /proc/$(cat sleeper)");
}

START_TEST(ctrl_c_shows_what_finished_and_leaves_the_baseline_whole) {
    write_file("b.json", "earlier");
    write_file("job",
               "echo >>runs; [ $(wc -l <runs) -lt 4 ] && exit\n"
               "trap '' INT; kill -INT $PPID; sleep 1000\n");
    struct outcome outcome = shell("mkdir tmp; TMPDIR=tmp callprof bench --save b.json sh job");
    ck_assert_int_eq(outcome.status, 130);
    assert_contains(outcome.out, "of 2 runs");
    assert_contains(outcome.out, "Interrupted");
    ck_assert_str_eq(read_file("b.json"), "earlier");
    ck_assert_str_eq(shell_ok("find . -name '*callprof*'"), "");
}

START_TEST(output_keeps_a_full_profile_of_each_workload) {
    build("naps", "");
    shell_ok(BENCH "-o prof --watch compile --workload ../a='./naps compile=1' --workload b=true");
    csv_function_row(csv_table_read("prof/_._a/profile.csv"), "work");
    assert_contains(shell_ok("python3 -c \"import pstats;"
                             " pstats.Stats('prof/_._a/profile.prof').print_stats()\""),
                    "(work)");
    ck_assert_str_eq(shell_ok("ls prof"), "_._a\n");
}

START_TEST(a_terminal_gets_a_progress_bar_and_colour_unless_that_is_declined) {
    need_terminal();
    save_baseline("true", "1000");
    const char *command = "TERM=xterm script -qec '" BENCH "--baseline b.json true' /dev/null";
    const char *shown = shell_ok("NO_COLOR= %s", command);
    assert_contains(shown, "] 3/3 command");
    assert_contains(shown, "\033[32m");
    assert_lacks(shell_ok("NO_COLOR=1 %s", command), "\033");
}

START_TEST(the_page_shows_every_cell_on_a_phone_and_on_a_desktop) {
    if (shell("command -v chromium && command -v chromedriver && /usr/bin/python3 -c 'import "
              "selenium'")
            .status) {
        skip_test("chromium, chromium-driver or python3-selenium");
    }
    build("naps", "");
    shell_ok("long=$(printf %%090d 0); " BENCH
             "--format html $(seq -f '--watch column%%g=work' 9) "
             "--workload $long=\"./naps compile=1 $long\" --against './naps compile=1' "
             "--min-change 100000%% >watches.html");
    shell_ok(BENCH "--format html -L a 1,2,3 -L b 1,2,3 true {a} {b} >sweep.html");
    shell_ok("/usr/bin/python3 -B \"$SOURCE/tests/readers/bench_page.py\" watches.html sweep.html");
}

SUITE(bench) {
    tcase_add_test(tests, workloads_warm_up_and_take_turns_with_no_input_or_output);
    tcase_add_test(tests, each_function_gets_its_own_time_once_or_none);
    tcase_add_test(tests, within_leaves_out_set_up_and_takes_in_other_threads);
    tcase_add_test(tests, a_watch_that_matches_nothing_is_an_error_with_its_cause);
    tcase_add_test(tests, a_static_program_is_timed_as_a_total);
    tcase_add_test(tests, a_macro_that_became_an_inline_function_is_no_regression);
    tcase_add_test(tests, the_format_that_makes_many_calls_is_not_taken_for_the_slower);
    tcase_add_test(tests, a_regression_exits_1_and_does_not_replace_its_own_baseline);
    tcase_add_test(tests, a_baseline_is_matched_by_name_and_its_gaps_are_named);
    tcase_add_test(tests, against_judges_one_build_by_another);
    tcase_add_test(tests, runs_that_take_turns_show_a_change_smaller_than_their_noise);
    tcase_add_test(tests, strict_fails_a_comparison_that_is_inconclusive);
    tcase_add_test(tests, failures_give_their_reasons_and_stop_nothing_else);
    tcase_add_test(tests, ctrl_c_shows_what_finished_and_leaves_the_baseline_whole);
    tcase_add_test(tests, output_keeps_a_full_profile_of_each_workload);
    tcase_add_test(tests, the_page_shows_every_cell_on_a_phone_and_on_a_desktop);
    tcase_add_test(tests, a_terminal_gets_a_progress_bar_and_colour_unless_that_is_declined);
}
