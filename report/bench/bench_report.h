// All that a benchmark found, from which every output is written.
#ifndef CALLPROF_BENCH_REPORT_H
#define CALLPROF_BENCH_REPORT_H

#include "report/bench/paired.h"
#include "report/bench/results.h"

struct bench_report {
    const struct results *results;
    const struct results *reference;  // NULL when there is nothing to compare with
    bool from_baseline;               // the reference is; otherwise it was measured too
    const GArray *sweep;
    struct thresholds thresholds;
    bool paired;                // cells are judged by the paired test, and not by their deviations
    bool strict;                // an inconclusive cell fails
    const GPtrArray *warnings;  // char *
    bool interrupted;
    bool missed_calls;  // in a timed run
    bool decimal_comma;
};

// The row that `row` is compared with, or NULL.
const struct result_row *bench_report_reference(const struct bench_report *report,
                                                const struct result_row *row);

struct finding bench_report_finding(const struct bench_report *report, const struct result_row *row,
                                    const char *label);

// The finding's verdict.
enum verdict bench_report_judge(const struct bench_report *report, const struct result_row *row,
                                const char *label);

// How many cells were judged so.
guint bench_report_count(const struct bench_report *report, enum verdict verdict);

// The rows that failed, on either side if both were measured.
guint bench_report_count_failures(const struct bench_report *report);

// Whether a cell is slower, a run failed, or under --strict a cell is inconclusive.
bool bench_report_fails(const struct bench_report *report);

// Why the comparison cannot rule out a regression. NULL if it can, or if there is no comparison.
const char *bench_report_gap(const struct bench_report *report);

// Whether it neither fails nor has a gap.
bool bench_report_pass(const struct bench_report *report);

// A verdict as programs read it: `slower`, `no_reference`.
const char *verdict_key(enum verdict verdict);
// And as people do.
const char *verdict_words(enum verdict verdict);

#endif
