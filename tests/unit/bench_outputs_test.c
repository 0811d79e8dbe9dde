// Checks what each output of a benchmark says about made-up runs.
#include "report/bench/headline.h"
#include "report/bench/narrow_table.h"
#include "report/bench/outputs.h"
#include "report/bench/plan.h"
#include "report/bench/tables.h"
#include "tests/support/csv_table.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define LIST(...) ((char *[]){__VA_ARGS__, NULL})

enum { RUNS = 10 };

// The runs lie `noise` above and below `time_s` in turn.
static void set_runs(struct results *results, guint index, const char *label, double time_s,
                     double noise) {
    struct result_row *row = results_row(results, index);
    struct result_cell *cell = result_row_cell(row, label);
    for (row->runs = 0; row->runs < RUNS; row->runs++) {
        double run_s = time_s * (row->runs % 2 ? 1 + noise : 1 - noise);
        g_array_append_val(cell->times_s, run_s);
        statistics_add(&cell->statistics, run_s, 0);
    }
}

static struct bench_report report_of(const struct plan *plan) {
    static const GPtrArray no_warnings;
    return (struct bench_report){.results = plan->results,
                                 .reference = plan->against,
                                 .sweep = plan->sweep,
                                 .thresholds = {2, 0},
                                 .paired = plan->against != NULL,
                                 .warnings = &no_warnings};
}

static const char *written(bench_report_writer *write, const struct bench_report *report) {
    FILE *out = fopen("output", "w");
    write(out, report);
    fclose(out);
    return read_file("output");
}

static guint occurrences(const char *text, const char *part) {
    g_auto(GStrv) pieces = g_strsplit(text, part, -1);
    return g_strv_length(pieces) - 1;
}

// Every column of the reference takes one second, and so does the total.
static struct plan *comparison(GStrv watches, double time_s, double noise) {
    struct plan *plan = plan_new(
        &(struct plan_request){
            .command = LIST("app", "<new>"), .against = LIST("old"), .watches = watches},
        NULL);
    for (GStrv watch = watches; *watch; watch++) {
        set_runs(plan->results, 0, *watch, time_s, noise);
        set_runs(plan->against, 0, *watch, 1, 0);
    }
    set_runs(plan->results, 0, TOTAL_LABEL, 1, 0);
    set_runs(plan->against, 0, TOTAL_LABEL, 1, 0);
    return plan;
}

START_TEST(every_format_shows_a_change_with_its_interval) {
    g_autoptr(Plan) plan = comparison(LIST("parse"), 1.5, 0.01);
    struct bench_report report = report_of(plan);
    assert_contains(written(bench_report_write_text, &report), "+50.0% (+48.2% to +51.8%) slower");
    const char *headline = "Regression: parse is 50.0% slower (+48.2% to +51.8%).";
    assert_contains(written(bench_report_write_markdown, &report), headline);
    const char *html = written(bench_report_write_html, &report);
    assert_contains(html, headline);
    ck_assert_uint_eq(occurrences(html, "<circle class=\"now\""), (guint)(2 * RUNS));
    ck_assert_uint_eq(occurrences(html, "<circle class=\"before\""), (guint)(2 * RUNS));
    assert_contains(html, "command (reference), 10 runs");
    assert_contains(html, "&lt;new&gt;");
    assert_contains(html, plan->results->machine.facts[MACHINE_ARCHITECTURE]);
    struct csv_table csv = csv_table_parse(written(bench_report_write_csv, &report), ',');
    ck_assert_str_eq(csv_cell(csv, 0, "change_percent"), "49.992");
    ck_assert_str_eq(csv_cell(csv, 0, "runs_to_settle"), "");
    assert_contains(written(bench_report_write_json, &report), "\"change_low\": 0.48");
}

START_TEST(an_inconclusive_cell_advises_runs_and_fails_only_when_strict) {
    g_autoptr(Plan) plan = comparison(LIST("parse"), 1, 0.1);
    struct bench_report report = report_of(plan);
    struct csv_table csv = csv_table_parse(written(bench_report_write_csv, &report), ',');
    ck_assert_str_eq(csv_cell(csv, 0, "verdict"), "inconclusive");
    ck_assert(g_str_has_prefix(csv_cell(csv, 0, "change_low_percent"), "-12."));
    const char *text = written(bench_report_write_text, &report);
    assert_contains(text, keep(g_strdup_printf("(--runs %s)", csv_cell(csv, 0, "runs_to_settle"))));
    assert_contains(text, "\nInconclusive: 0 slower, 0 faster, 1 unchanged, 1 inconclusive");
    ck_assert(bench_report_pass(&report));
    report.strict = true;
    ck_assert(bench_report_fails(&report));
}

START_TEST(a_failure_is_never_called_no_regression_and_has_no_time) {
    g_autoptr(Plan) plan = plan_new(
        &(struct plan_request){.workloads = LIST("fine=app", "broken=app"), .against = LIST("old")},
        NULL);
    for (guint i = 0; i < 2; i++) {
        set_runs(plan->results, i, TOTAL_LABEL, 1, 0);
        set_runs(plan->against, i, TOTAL_LABEL, 1, 0);
    }
    struct bench_report report = report_of(plan);
    assert_contains(keep(headline_new(&report)), "No regression");
    results_row(_i ? plan->against : plan->results, 1)->failure = g_strdup("exited 1");
    const char *html = written(bench_report_write_html, &report);
    assert_contains(html, "<h1 class=\"bad\">Failed: broken ");
    assert_lacks(html, "No regression");
    struct csv_table csv = csv_table_parse(written(bench_report_write_csv, &report), ',');
    ck_assert_str_eq(csv_cell(csv, 1, _i ? "reference_mean_s" : "mean_s"), "");
    ck_assert_str_eq(csv_cell(csv, 1, "change_percent"), "");
}

START_TEST(a_sweep_gets_a_curve_or_a_heat_map_with_its_best_marked) {
    g_autoptr(Plan) plan = plan_new(
        &(struct plan_request){.command = LIST("app", "{a}", _i ? "{b}" : "b"),
                               .parameters = _i ? LIST("a=1,<i>", "b=3,<i>") : LIST("a=1,2,<i>,4")},
        NULL);
    static const double means[] = {4, 3, 1, 2};
    for (guint i = 0; i < 4; i++) set_runs(plan->results, i, TOTAL_LABEL, means[i], 0);
    struct bench_report report = report_of(plan);
    const char *html = written(bench_report_write_html, &report);
    assert_contains(html, "<h1>Best overall: a=&lt;i&gt;");
    assert_contains(html, "1.00 ± 0.00 s <mark>best</mark>");
    ck_assert_uint_eq(occurrences(html, "class=\"ring\""), _i ? 0 : 1);
    ck_assert_uint_eq(occurrences(html, "style=\"--heat:"), _i ? 4 : 0);
    assert_lacks(html, "<i>");
}

START_TEST(a_narrow_terminal_gets_every_cell_within_its_width) {
    g_autoptr(Plan) plan =
        comparison(LIST("read", "parse", "check_types", "optimise", "emit", "link"), 1.5, 0);
    struct bench_report report = report_of(plan);
    g_autoptr(GArray) tables = tables_new(&report);
    for (size_t width = 24; width <= 120; width += 8) {
        struct terminal terminal = {.out = fopen("output", "w"), .width = width};
        for (guint i = 0; i < tables->len; i++) {
            narrow_table_print(g_array_index(tables, struct titled_grid, i).grid, &terminal);
        }
        fclose(terminal.out);
        const char *text = read_file("output");
        ck_assert_uint_eq(occurrences(text, "slower"), 6);
        ck_assert_uint_eq(occurrences(text, "±"), 14);
        assert_contains(text, "check_types");
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        for (GStrv line = lines; *line; line++)
            ck_assert_uint_le(terminal_text_width(*line), width);
    }
}

SUITE(bench_outputs) {
    tcase_add_test(tests, every_format_shows_a_change_with_its_interval);
    tcase_add_test(tests, an_inconclusive_cell_advises_runs_and_fails_only_when_strict);
    tcase_add_loop_test(tests, a_failure_is_never_called_no_regression_and_has_no_time, 0, 2);
    tcase_add_loop_test(tests, a_sweep_gets_a_curve_or_a_heat_map_with_its_best_marked, 0, 2);
    tcase_add_test(tests, a_narrow_terminal_gets_every_cell_within_its_width);
}
