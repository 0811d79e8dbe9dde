// Tests `--hide` and `--by section` on a real C++ program.
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define HIDE "--hide std:: --hide /usr/include"

// Returns how many comparisons the main thread made.
static uint64_t profile_sorts(void) {
    const char *printed = shell_ok(
        "c++ $(callprof flags) -pthread -I\"$SOURCE/preload/include\" "
        "\"$PROGRAMS/hiding/sorts.cpp\" -o sorts && callprof run -q -o prof -- ./sorts");
    return g_ascii_strtoull(printed, NULL, 10);
}

static struct csv_table report_csv(const char *options) {
    return csv_table_parse(shell_ok("callprof report prof --format csv %s", options), ',');
}

static uint64_t sum_tottime(struct csv_table table) {
    uint64_t sum = 0;
    for (int row = 0; row < table.rows; row++) sum += csv_nanoseconds(table, row, "tottime");
    return sum;
}

static void assert_no_time_is_lost(void) {
    static const char *const parts[] = {"", "--by thread", "--by section", "--section large"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        ck_assert_uint_eq(sum_tottime(report_csv(keep(g_strconcat(HIDE " ", parts[i], NULL)))),
                          sum_tottime(report_csv(parts[i])));
    }
}

static void assert_no_format_shows_them(void) {
    static const char *const formats[] = {"text",   "csv",       "html",       "json", "pstats",
                                          "folded", "callgrind", "speedscope", "dot",  "pprof"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        shell_ok("callprof report prof --format %s " HIDE " -o shown && ! zgrep -aq std:: shown",
                 formats[i]);
    }
}

START_TEST(the_standard_library_folds_into_its_callers) {
    profile_sorts();
    struct csv_table all = report_csv(""), shown = report_csv(HIDE);
    ck_assert_int_gt(all.rows, 50);
    ck_assert_int_eq(shown.rows, 5);
    ck_assert_str_eq(csv_cell(shown, csv_function_row(shown, "sort_numbers"), "cumtime"),
                     csv_cell(all, csv_function_row(all, "sort_numbers"), "cumtime"));
    assert_no_time_is_lost();
    assert_no_format_shows_them();

    shell_ok("callprof report prof " HIDE " --format profile -o folded");
    assert_totals_agree("folded");
    const char *compared = csv_cell(all, csv_function_row(all, "is_less"), "ncalls");
    assert_profile("folded", keep(g_strdup_printf("sort_numbers>is_less=%s main>sort_few=1 "
                                                  "[hidden]>sort_few=1 evened_out=0",
                                                  compared)));

    struct outcome diff = shell("callprof diff prof folded --format csv " HIDE " --hide nothing::");
    ck_assert_int_eq(diff.status, 0);
    ck_assert_int_eq(csv_table_parse(diff.out, ',').rows, 5);
    assert_contains(diff.err, "--hide 'nothing::' hides nothing");
    assert_lacks(diff.err, "'std::'");

    assert_contains(shell("callprof report prof " HIDE " --callers std::sort").err,
                    "--hide hides 'std::sort'");
    assert_contains(shell("callprof report prof --hide ''").err, "--hide needs a text");
    ck_assert_int_eq(report_csv("--hide sorts").rows, 1);
    assert_contains(shell("callprof report prof --hide sorts").err,
                    "--hide 'sorts' hides every function, as it is also part of '");
}

START_TEST(by_section_is_one_table_of_all_sections) {
    uint64_t comparisons = profile_sorts();
    struct csv_table table = report_csv("--by section --match is_less");
    ck_assert_int_eq(table.rows, 2);
    ck_assert_str_eq(csv_cell(table, 0, "section"), "small");
    ck_assert_str_eq(csv_cell(table, 1, "section"), "large");
    ck_assert_uint_eq(csv_count(table, 0, "ncalls") + csv_count(table, 1, "ncalls"), comparisons);
    ck_assert_int_eq(report_csv("--by section").rows,
                     csv_table_read("prof/profile-small.csv").rows +
                         csv_table_read("prof/profile-large.csv").rows);
    ck_assert_str_eq(csv_cell(report_csv("--by section --callers sort_numbers"), 1, "caller"),
                     "main");

    ck_assert_str_eq(shell_ok("callprof report prof --by section --match is_less | "
                              "grep -E 'self%%|is_less .*cpp' | cut -d' ' -f1"),
                     "section\nsmall\nlarge\n");
    assert_contains(shell_ok("callprof report prof --by section --format json | "
                             "sed -n '/^\"sections\"/,$p'"),
                    "\"func\": \"is_less\"");
    assert_contains(shell("callprof report prof --by section --format folded").err,
                    "needs call paths");
    assert_contains(shell("callprof report prof --by section --section small").err, "either");
    assert_contains(shell("callprof report prof --by tea").err, "thread, process, section or rank");
}

SUITE(hide) {
    tcase_add_test(tests, the_standard_library_folds_into_its_callers);
    tcase_add_test(tests, by_section_is_one_table_of_all_sections);
}
