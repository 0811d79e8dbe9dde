// Checks what `callprof bench` makes of its command line, and how it shows fixed times.
#include "report/bench/outputs.h"
#include "report/bench/plan.h"
#include "tests/support/csv_table.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define LIST(...) ((char *[]){__VA_ARGS__, NULL})

START_TEST(an_operators_equals_sign_ends_no_label) {
    g_autoptr(Plan) plan =
        plan_new(&(struct plan_request){.command = LIST("app"),
                                        .watches = LIST("operator==", "same = geo::operator==",
                                                        "geo::operator<=", "my_operator=apply")},
                 NULL);
    ck_assert_str_eq(keep(g_strjoinv(" ", plan->funcs)),
                     "operator== geo::operator== geo::operator<= apply");
    ck_assert_str_eq(plan->results->labels->pdata[1], "same");
    ck_assert_str_eq(plan->results->labels->pdata[3], "my_operator");
}

START_TEST(values_fill_words_and_are_never_split_or_filled_again) {
    g_autoptr(Plan) plan = plan_new(
        &(struct plan_request){
            .workloads = LIST("w=app 'a {n}' {f}{n} {{n}} '${HOME}' {} x{2} '|'"),
            .against = LIST("w=old {n}"),
            .parameters = LIST("n=1, 2", "f=b c,{n}")},
        NULL);
    ck_assert_uint_eq(plan->jobs->len, 8);
    ck_assert_str_eq(keep(g_strjoinv(";", plan_job(plan, 0)->words)),
                     "app;a 1;b c1;{n};${HOME};{};x{2};|");
    ck_assert_str_eq(plan_job(plan, 6)->words[2], "{n}2");
    ck_assert_str_eq(plan_job(plan, 7)->row->command, "old 2");
}

static const char *const misuses[][2] = {
    {"", "name the command"},
    {"--runs 0 true", "at least 1"},
    {"--sigma nan true", "--sigma needs"},
    {"--min-change big true", "--min-change needs"},
    {"--format pdf true", "--format needs"},
    {"-L n -- echo {n}", "-L n has no values"},
    {"-L n 1,1 -- echo {n}", "'1' twice"},
    {"-L n 1,2 -- echo {n} {m}", "no -L gives values for {m}"},
    {"-L n 1,2 -- true", "no command holds {n}"},
    {"--workload './app --size=3'", "needs NAME='COMMAND'"},
    {"--workload a=true --workload a=false", "two workloads are named 'a'"},
    {"--workload 'a=echo \"x'", "unfinished quote"},
    {"--workload 'a=ls | wc'", "use sh -c 'ls | wc'"},
    {"--workload a=ls b", "not both"},
    {"--workload a=ls --against b=ls", "names no workload"},
    {"--watch total true", "two columns would be named 'total'"},
    {"--baseline b --against true true", "not both"},
    {"--baseline none.json true", "with --save none.json"},
    {"--strict true", "--strict needs --against"},
    {"--strict --sigma 2 --against true true", "--strict needs --against and no --sigma"},
    {"--save missing/b.json true", "cannot write missing/b.json"},
    {"--baseline \"$SOURCE/tests/fixtures/baseline.json\" true", "has none of these workloads"},
    {"--baseline \"$SOURCE/tests/fixtures/baseline.json\" --within f true", "with no --within"},
};

START_TEST(wrong_usage_is_named_before_anything_runs) {
    struct outcome outcome = shell("callprof bench %s", misuses[_i][0]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, misuses[_i][1]);
}

static void set_total(struct results *results, guint index, double mean_s) {
    results_row(results, index)->runs = 10;
    result_row_cell(results_row(results, index), TOTAL_LABEL)->statistics =
        (struct statistics){10, mean_s, 0.01, 0};
}

static const char *written(bench_report_writer *write, const struct plan *plan) {
    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    FILE *out = fopen("output", "w");
    write(out, &(struct bench_report){.results = plan->results,
                                      .reference = plan->against,
                                      .sweep = plan->sweep,
                                      .thresholds = {2, 0},
                                      .warnings = warnings});
    fclose(out);
    return read_file("output");
}

START_TEST(two_parameters_give_a_pivot_table_in_which_a_failure_never_wins) {
    g_autoptr(Plan) plan =
        plan_new(&(struct plan_request){.command = LIST("app", "{workers}", "{format}"),
                                        .parameters = LIST("workers=0,4", "format=h5,pt")},
                 NULL);
    static const double means[] = {0.9, 0.42, 0.41, 0.1};
    for (guint i = 0; i < G_N_ELEMENTS(means); i++) set_total(plan->results, i, means[i]);
    results_row(plan->results, 3)->failure = g_strdup("exited 1");
    ck_assert_str_eq(written(bench_report_write_text, plan),
                     "Times (mean ± σ of 10 runs): total\n"
                     "setting          format=h5        format=pt\n"
                     "workers=0  0.900 ± 0.010 s  0.420 ± 0.010 s\n"
                     "workers=4  0.410 ± 0.010 s             FAIL\n"
                     "\n"
                     "FAIL workers=4 format=pt: exited 1\n"
                     "Best for total with format=h5: workers=4 format=h5 (0.410 ± 0.010 s).\n"
                     "Best for total with format=pt: workers=0 format=pt (0.420 ± 0.010 s).\n"
                     "Best overall: workers=4 format=h5 (0.410 ± 0.010 s); the runner-up, "
                     "workers=0 format=pt, is within noise.\n");
}

START_TEST(every_format_has_the_verdicts_and_keeps_names_as_text) {
    g_autoptr(Plan) plan =
        plan_new(&(struct plan_request){.workloads = LIST("@<b>|\"\xff=app", "other=app"),
                                        .against = LIST("old"),
                                        .watches = LIST("<i>*=parse")},
                 NULL);
    set_total(plan->results, 0, 0.6);
    set_total(plan->results, 1, 0.2);
    for (guint i = 0; i < 2; i++) set_total(plan->against, i, 0.4);

    const char *markdown = written(bench_report_write_markdown, plan);
    assert_contains(markdown, "| workload | \\<i\\>\\* | total |\n");
    assert_contains(markdown, "| `@<b>\\|\"\\xff` | n/a | 🔴 +0.200 s (+50.0%) slower |\n");
    assert_contains(markdown, "| 🟢 -0.200 s (-50.0%) faster |\n");
    const char *html = written(bench_report_write_html, plan);
    assert_contains(html, "class=\"bad\"><span>+0.200 s (+50.0%) slower</span></td>");
    assert_lacks(html, "<b>");
    assert_lacks(html, "<i>");
    struct csv_table csv = csv_table_parse(written(bench_report_write_csv, plan), ',');
    ck_assert_str_eq(csv_cell(csv, 0, "mean_s"), "");
    ck_assert_str_eq(csv_cell(csv, 1, "workload"), "'@<b>|\"\\xff");
    ck_assert_str_eq(csv_cell(csv, 1, "verdict"), "slower");
    ck_assert_str_eq(csv_cell(csv, 3, "reference_mean_s"), "0.400000000");
    const char *json = written(bench_report_write_json, plan);
    assert_contains(json, "\"total\": \"faster\"");
    assert_contains(json, "\"passed\": false");
    shell_ok("python3 -m json.tool output");
}

SUITE(bench_plan) {
    tcase_add_test(tests, an_operators_equals_sign_ends_no_label);
    tcase_add_test(tests, values_fill_words_and_are_never_split_or_filled_again);
    tcase_add_loop_test(tests, wrong_usage_is_named_before_anything_runs, 0, G_N_ELEMENTS(misuses));
    tcase_add_test(tests, two_parameters_give_a_pivot_table_in_which_a_failure_never_wins);
    tcase_add_test(tests, every_format_has_the_verdicts_and_keeps_names_as_text);
}
