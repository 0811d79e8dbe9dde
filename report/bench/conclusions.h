// Sums up a benchmark in sentences.
#ifndef CALLPROF_CONCLUSIONS_H
#define CALLPROF_CONCLUSIONS_H

#include "report/bench/bench_report.h"
#include "report/bench/ranking.h"

// A new array of char *: failures, what the tables' marks mean, the best settings and the verdict.
GPtrArray *conclusions_new(const struct bench_report *report);

// What a comparison comes to, such as `Regression` or `Inconclusive`.
const char *conclusions_outcome(const struct bench_report *report);

// `Best overall: workers=4 (0.410 ± 0.010 s).` The caller frees it.
char *conclusions_ranking(const struct ranking *ranking);

#endif
