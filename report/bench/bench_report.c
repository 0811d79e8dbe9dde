// Gives each cell its verdict, and the verdicts their names.
#include "report/bench/bench_report.h"

static const struct {
    const char *key, *words;
} verdicts[] = {
    [VERDICT_UNCHANGED] = {"unchanged", "within noise"},
    [VERDICT_SMALL] = {"below_min_change", "below --min-change"},
    [VERDICT_SLOWER] = {"slower", "slower"},
    [VERDICT_FASTER] = {"faster", "faster"},
    [VERDICT_OVERHEAD] = {"overhead", "no verdict: overhead"},
    [VERDICT_ONE_RUN] = {"one_run", "no verdict: one run"},
    [VERDICT_NO_REFERENCE] = {"no_reference", "no reference"},
    [VERDICT_DID_NOT_RUN] = {"did_not_run", "n/a"},
    [VERDICT_FAILED] = {"failed", "FAIL"},
    [VERDICT_REFERENCE_FAILED] = {"reference_failed", "reference failed"},
};

const char *verdict_key(enum verdict verdict) {
    return verdicts[verdict].key;
}

const char *verdict_words(enum verdict verdict) {
    return verdicts[verdict].words;
}

const struct result_row *bench_report_reference(const struct bench_report *report,
                                                const struct result_row *row) {
    return report->reference ? results_counterpart(report->reference, row) : NULL;
}

enum verdict bench_report_judge(const struct bench_report *report, const struct result_row *row,
                                const char *label) {
    return result_row_judge(row, bench_report_reference(report, row), label, report->thresholds);
}

guint bench_report_count(const struct bench_report *report, enum verdict verdict) {
    const struct results *results = report->results;
    guint count = 0;
    for (guint row = 0; row < results->rows->len; row++) {
        for (guint column = 0; column < results->labels->len; column++) {
            const char *label = results->labels->pdata[column];
            count += bench_report_judge(report, results_row(results, row), label) == verdict;
        }
    }
    return count;
}

bool bench_report_pass(const struct bench_report *report) {
    bool reference_failed = report->reference && !report->from_baseline &&
                            results_count_failures(report->reference) > 0;
    return !reference_failed && results_count_failures(report->results) == 0 &&
           bench_report_count(report, VERDICT_SLOWER) == 0;
}
