// All that a benchmark found, from which every output is written.
#ifndef CALLPROF_FINDINGS_H
#define CALLPROF_FINDINGS_H

#include "report/bench/results.h"

struct findings {
    const struct results *results;
    const struct results *reference;  // NULL when there is nothing to compare with
    bool from_baseline;               // the reference is; otherwise it was measured too
    const GArray *sweep;
    struct thresholds thresholds;
    const GPtrArray *warnings;  // char *
    bool interrupted;
    bool decimal_comma;
};

// The row that `row` is compared with, or NULL.
const struct result_row *findings_reference(const struct findings *findings,
                                            const struct result_row *row);

enum judgement findings_judge(const struct findings *findings, const struct result_row *row,
                              const char *label);

// How many cells were judged so.
guint findings_count(const struct findings *findings, enum judgement judgement);

// Whether no cell is slower and no run failed.
bool findings_pass(const struct findings *findings);

// A judgement as programs read it: `slower`, `no_reference`.
const char *judgement_key(enum judgement judgement);
// And as people do.
const char *judgement_words(enum judgement judgement);

#endif
