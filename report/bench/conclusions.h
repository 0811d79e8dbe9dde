// Sums up a benchmark in sentences.
#ifndef CALLPROF_CONCLUSIONS_H
#define CALLPROF_CONCLUSIONS_H

#include "report/bench/bench_report.h"

// A new array of char *: failures, what the tables' marks mean, the best settings and the verdict.
GPtrArray *conclusions_new(const struct bench_report *report);

#endif
