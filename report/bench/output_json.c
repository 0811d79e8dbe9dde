// Writes a benchmark as JSON: a baseline, with each run's time, the verdicts and the rankings
// added.
#include "report/bench/baseline.h"
#include "report/bench/outputs.h"
#include "report/bench/ranking.h"

static void add_times(json_t *object, const struct result_row *row) {
    const char *label = NULL;
    json_t *cell = NULL;
    json_object_foreach(json_object_get(object, "cells"), label, cell) {
        if (json_is_null(cell)) continue;
        const GArray *times_s = result_row_times(row, label);
        json_t *times = json_array();
        for (guint i = 0; i < times_s->len; i++) {
            json_array_append_new(times, json_real(g_array_index(times_s, double, i)));
        }
        json_object_set_new(cell, "times_s", times);
        json_object_set_new(
            cell, "overhead_dominates",
            json_boolean(statistics_overhead_dominates(result_row_statistics(row, label))));
    }
}

static json_t *change_object(const struct finding *finding) {
    if (!finding->has_interval) return json_null();
    return json_pack("{sf sf sf sI so}", "change", finding->change, "change_low", finding->low,
                     "change_high", finding->high, "stalled_rounds",
                     (json_int_t)finding->stalled_rounds, "runs_to_settle",
                     finding->runs_to_settle ? json_integer(finding->runs_to_settle) : json_null());
}

static void add_verdicts(json_t *object, const struct bench_report *report,
                         const struct result_row *row) {
    const struct result_row *reference = bench_report_reference(report, row);
    json_t *verdicts = json_object(), *changes = json_object();
    const GPtrArray *labels = report->results->labels;
    for (guint i = 0; i < labels->len; i++) {
        struct finding finding = bench_report_finding(report, row, labels->pdata[i]);
        json_object_set_new(verdicts, labels->pdata[i], json_string(verdict_key(finding.verdict)));
        json_object_set_new(changes, labels->pdata[i], change_object(&finding));
    }
    json_t *before = reference ? baseline_row(reference, labels) : json_null();
    if (reference && !report->from_baseline) add_times(before, reference);
    json_object_set_new(object, "reference", before);
    json_object_set_new(object, "verdicts", verdicts);
    json_object_set_new(object, "changes", changes);
}

static json_t *list_rankings(const struct bench_report *report) {
    json_t *list = json_array();
    g_autoptr(GArray) rankings = rankings_new(report);
    for (guint i = 0; i < rankings->len; i++) {
        const struct ranking *ranking = &g_array_index(rankings, struct ranking, i);
        json_array_append_new(
            list, json_pack("{ss ss? ss? ss? ss? ss}", "column", ranking->label, "workload",
                            ranking->workload, "among", ranking->among, "best",
                            ranking->best ? ranking->best->name : NULL, "runner_up",
                            ranking->runner_up ? ranking->runner_up->name : NULL, "lead",
                            verdict_key(ranking->lead)));
    }
    return list;
}

void bench_report_write_json(FILE *out, const struct bench_report *report) {
    const struct results *results = report->results;
    g_autoptr(json_t) document = baseline_document(results);
    for (guint i = 0; i < results->rows->len; i++) {
        json_t *object = json_array_get(json_object_get(document, "rows"), i);
        add_times(object, results_row(results, i));
        if (report->reference) add_verdicts(object, report, results_row(results, i));
    }
    json_t *warnings = json_array();
    for (guint i = 0; i < report->warnings->len; i++) {
        json_array_append_new(warnings, json_string(report->warnings->pdata[i]));
    }
    json_object_update_new(
        document, json_pack("{so sf sf sb sb so}", "rankings", list_rankings(report), "sigma",
                            report->thresholds.sigma, "min_change", report->thresholds.min_change,
                            "passed", bench_report_pass(report) && !report->interrupted,
                            "interrupted", report->interrupted, "warnings", warnings));
    json_object_set_new(document, "confidence",
                        report->paired ? json_real(PAIRED_CONFIDENCE) : json_null());
    json_object_set_new(document, "strict", json_boolean(report->strict));
    baseline_print(out, document);
}
