// `--by rank` and the merging of many profiles, on known figures.
#include "tests/support/csv_table.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// A process that ran `solve` for `solve_ns`, or never if that is 0.
static void save_process(const char *folder, int32_t rank, const char *host, uint64_t solve_ns) {
    struct profile *profile = sample_profile();
    profile_process(profile, 0)->rank = rank;
    profile_process(profile, 0)->host = profile_text(profile, host);
    if (solve_ns) sample_add_callee(profile, "solve", solve_ns);
    sample_save(profile, folder);
}

static void save_job(void) {
    save_process("job/a", 5, "=east", 4000);
    save_process("job/b", 2, "west", 7000);
    save_process("job/c", 0, "west", 0);
    save_process("job/d", 5, "=east", 4000);
    save_process("job/e", NO_RANK, "login", 90000);
}

static struct csv_table by_rank(const char *options) {
    return csv_table_parse(shell_ok("callprof report job --by rank --format csv %s", options), ',');
}

START_TEST(processes_of_a_rank_add_up_and_an_absent_function_counts_as_zero) {
    struct csv_table table = by_rank("");
    int row = csv_function_row(table, "solve");
    ck_assert_uint_eq(csv_nanoseconds(table, row, "tottime_min"), 0);
    ck_assert_uint_eq(csv_nanoseconds(table, row, "tottime_mean"), 5000);
    ck_assert_uint_eq(csv_nanoseconds(table, row, "tottime_max"), 8000);
    ck_assert_str_eq(csv_cell(table, row, "ncalls_mean"), "3.000");
    ck_assert_uint_eq(csv_count(table, row, "slowest_rank"), 5);
    ck_assert_str_eq(csv_cell(table, row, "slowest_host"), "'=east");
    ck_assert_uint_eq(csv_count(table, row, "ranks"), 3);
    ck_assert_uint_eq(csv_nanoseconds(table, csv_function_row(table, "b"), "cumtime_min"), 2100);
}

START_TEST(rows_are_sorted_matched_and_cut) {
    ck_assert_str_eq(csv_cell(by_rank(""), 0, "func"), "main");
    struct csv_table table = by_rank("--sort tottime --top 2");
    ck_assert_int_eq(table.rows, 2);
    ck_assert_str_eq(csv_cell(table, 0, "func"), "solve");
    ck_assert_str_eq(csv_cell(table, 1, "func"), "b");
    ck_assert_int_eq(by_rank("--match LEAF").rows, 1);
}

START_TEST(the_text_shows_the_sort_column) {
    const char *text = shell_ok("callprof report job --by Rank --sort self --top 1 | tr -s ' '");
    assert_contains(text, "Self time over 3 ranks");
    assert_contains(text, "leaves out 1 process with no rank");
    assert_contains(text, "0 ns 5.00 us 8.00 us 1.60 rank 5 solve =east");
    assert_contains(
        shell_ok("callprof report job --by rank --sort calls --match solve | tr -s ' '"),
        "0 3.00 6 2.00 rank 5 solve");
}

static const struct {
    const char *arguments, *message;
} refusals[] = {
    {"job/e --by rank", "no process in this profile has a rank"},
    {"job/e --by rank --format csv", "no process in this profile has a rank"},
    {"job --by rank --callers f", "not their callers"},
    {"job --by rank --format timers", "--by rank does not apply"},
    {"job broken.db", "broken.db"},
    {"job broken.db --format profile", "broken.db"},
};

START_TEST(a_refusal_names_its_cause_and_leaves_no_file) {
    shell_ok("head -c 5000 job/a/profile.db > broken.db");
    struct outcome outcome = shell("callprof report %s -o out", refusals[_i].arguments);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, refusals[_i].message);
    ck_assert_str_eq(shell_ok("ls -A"), "broken.db\njob\n");
}

START_TEST(progress_is_shown_only_on_a_terminal) {
    need_terminal();
    ck_assert_str_eq(shell("callprof report job").err, "");
    const char *screen = shell_ok("script -qec 'callprof report job -o out' /dev/null </dev/null");
    assert_contains(screen, "\rcallprof: reading profile 5 of 5\r ");
    ck_assert(g_str_has_suffix(screen, " \r"));
}

SUITE(ranks) {
    tcase_add_checked_fixture(tests, save_job, NULL);
    tcase_add_test(tests, processes_of_a_rank_add_up_and_an_absent_function_counts_as_zero);
    tcase_add_test(tests, rows_are_sorted_matched_and_cut);
    tcase_add_test(tests, the_text_shows_the_sort_column);
    tcase_add_loop_test(tests, a_refusal_names_its_cause_and_leaves_no_file, 0,
                        G_N_ELEMENTS(refusals));
    tcase_add_test(tests, progress_is_shown_only_on_a_terminal);
}
