// Gives each cell its verdict, and the verdicts their names.
#include "report/bench/findings.h"

static const struct {
    const char *key, *words;
} judgements[] = {
    [JUDGED_UNCHANGED] = {"unchanged", "within noise"},
    [JUDGED_SMALL] = {"below_min_change", "below --min-change"},
    [JUDGED_SLOWER] = {"slower", "slower"},
    [JUDGED_FASTER] = {"faster", "faster"},
    [JUDGED_OVERHEAD] = {"overhead", "no verdict: overhead"},
    [JUDGED_ONE_RUN] = {"one_run", "no verdict: one run"},
    [JUDGED_NO_REFERENCE] = {"no_reference", "no reference"},
    [JUDGED_DID_NOT_RUN] = {"did_not_run", "n/a"},
    [JUDGED_FAILED] = {"failed", "FAIL"},
    [JUDGED_REFERENCE_FAILED] = {"reference_failed", "reference failed"},
};

const char *judgement_key(enum judgement judgement) {
    return judgements[judgement].key;
}

const char *judgement_words(enum judgement judgement) {
    return judgements[judgement].words;
}

const struct result_row *findings_reference(const struct findings *findings,
                                            const struct result_row *row) {
    return findings->reference ? results_counterpart(findings->reference, row) : NULL;
}

enum judgement findings_judge(const struct findings *findings, const struct result_row *row,
                              const char *label) {
    return result_row_judge(row, findings_reference(findings, row), label, findings->thresholds);
}

guint findings_count(const struct findings *findings, enum judgement judgement) {
    const struct results *results = findings->results;
    guint count = 0;
    for (guint row = 0; row < results->rows->len; row++) {
        for (guint column = 0; column < results->labels->len; column++) {
            const char *label = results->labels->pdata[column];
            count += findings_judge(findings, results_row(results, row), label) == judgement;
        }
    }
    return count;
}

bool findings_pass(const struct findings *findings) {
    bool reference_failed = findings->reference && !findings->from_baseline &&
                            results_count_failures(findings->reference) > 0;
    return !reference_failed && results_count_failures(findings->results) == 0 &&
           findings_count(findings, JUDGED_SLOWER) == 0;
}
