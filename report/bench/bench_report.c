// Gives each cell its verdict, and the verdicts their names.
#include "report/bench/bench_report.h"

static const struct {
    const char *key, *words;
} verdicts[] = {
    [VERDICT_UNCHANGED] = {"unchanged", "within noise"},
    [VERDICT_SMALL] = {"below_min_change", "below --min-change"},
    [VERDICT_INCONCLUSIVE] = {"inconclusive", "inconclusive"},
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

struct finding bench_report_finding(const struct bench_report *report, const struct result_row *row,
                                    const char *label) {
    const struct result_row *reference = bench_report_reference(report, row);
    const struct statistics *now = result_row_statistics(row, label);
    const struct statistics *before = result_row_statistics(reference, label);
    struct finding finding = {.verdict =
                                  result_row_judge(row, reference, label, report->thresholds)};
    enum verdict reason = VERDICT_UNCHANGED;
    if (!report->paired || !statistics_can_compare(now, before, &reason)) return finding;

    struct paired_rule rule = {.cells = report->reference->rows->len * report->results->labels->len,
                               .min_change = report->thresholds.min_change};
    finding =
        paired_compare(result_row_times(row, label), result_row_times(reference, label), rule);
    bool changed = finding.verdict == VERDICT_SLOWER || finding.verdict == VERDICT_FASTER;
    if (changed && statistics_overhead_explains(now, before, finding.change * before->mean_s)) {
        return (struct finding){.verdict = VERDICT_OVERHEAD};
    }
    return finding;
}

enum verdict bench_report_judge(const struct bench_report *report, const struct result_row *row,
                                const char *label) {
    return bench_report_finding(report, row, label).verdict;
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

guint bench_report_count_failures(const struct bench_report *report) {
    bool reference_ran = report->reference && !report->from_baseline;
    return results_count_failures(report->results) +
           (reference_ran ? results_count_failures(report->reference) : 0);
}

bool bench_report_fails(const struct bench_report *report) {
    return bench_report_count_failures(report) > 0 ||
           bench_report_count(report, VERDICT_SLOWER) > 0 ||
           (report->strict && bench_report_count(report, VERDICT_INCONCLUSIVE) > 0);
}

// It may have been renamed or have lost its hooks, and be slower than ever.
static bool any_function_vanished(const struct bench_report *report) {
    const struct results *results = report->results;
    for (guint i = 0; i < results->rows->len; i++) {
        const struct result_row *row = results_row(results, i);
        for (guint column = 0; column < results->labels->len; column++) {
            const char *label = results->labels->pdata[column];
            if (bench_report_judge(report, row, label) == VERDICT_DID_NOT_RUN &&
                result_row_statistics(bench_report_reference(report, row), label)->count > 0) {
                return true;
            }
        }
    }
    return false;
}

static bool any_judged(const struct bench_report *report) {
    for (enum verdict verdict = VERDICT_UNCHANGED; verdict <= VERDICT_FASTER; verdict++) {
        if (bench_report_count(report, verdict) > 0) return true;
    }
    return false;
}

const char *bench_report_gap(const struct bench_report *report) {
    if (!report->reference) return NULL;
    if (report->interrupted) return "the runs were interrupted";
    if (report->missed_calls) return "calls are missing from a timed run";
    if (bench_report_count(report, VERDICT_ONE_RUN) > 0) return "one run cannot show the noise";
    if (bench_report_count(report, VERDICT_OVERHEAD) > 0) return "overhead could hide a change";
    if (any_function_vanished(report)) return "a function that the reference timed did not run";
    return any_judged(report) ? NULL : "nothing that was to be timed ran on both sides";
}

bool bench_report_pass(const struct bench_report *report) {
    return !bench_report_fails(report) && !bench_report_gap(report);
}
