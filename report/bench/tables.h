// Lays out the measured times, and their differences from the reference, as tables for people.
#ifndef CALLPROF_BENCH_TABLES_H
#define CALLPROF_BENCH_TABLES_H

#include "report/base/grid.h"
#include "report/bench/bench_report.h"

struct titled_grid {
    char *title;
    struct grid *grid;
    struct grid_column *columns;
};

// A new array of struct titled_grid, which must not outlive the report. A sweep of two parameters
// has a pivot table for each column.
GArray *tables_new(const struct bench_report *report);

// `0.410 ± 0.020 s`, or `0.410 s` after one run. The caller frees it.
char *tables_time(const struct statistics *statistics);

#endif
