// Says in one line what a benchmark found.
#ifndef CALLPROF_BENCH_HEADLINE_H
#define CALLPROF_BENCH_HEADLINE_H

#include "report/bench/bench_report.h"

// `Regression: compile is 12.0% slower (+8.1% to +16.0%).` Without a reference it names a failure,
// the best row or the time. The caller frees it.
char *headline_new(const struct bench_report *report);

// `compile in small`, or `compile` if there is only one row. The caller frees it.
char *headline_cell_name(const struct results *results, const struct result_row *row,
                         const char *label);

#endif
