// Lays out the measured times, and their differences from the reference, as tables for people.
#ifndef CALLPROF_BENCH_TABLES_H
#define CALLPROF_BENCH_TABLES_H

#include "report/base/grid.h"
#include "report/bench/bench_report.h"

struct titled_grid {
    char *title;
    struct grid *grid;
    struct grid_column *columns;
    GPtrArray *measured;  // for each cell of the grid, the struct statistics it shows, or NULL
};

// A new array of struct titled_grid, which must not outlive the report. A sweep of two parameters
// has a pivot table for each column.
GArray *tables_new(const struct bench_report *report);

// `0.410 ± 0.020 s`, or `0.410 s` after one run. The caller frees it.
char *tables_time(const struct statistics *statistics);

// `+12.0%`, or `x250` for a rise that is too large to read so. The caller frees it.
char *tables_change(double fraction);

// `+8.1% to +16.0%`. The caller frees it.
char *tables_interval(const struct finding *finding);

// How a cell differs from its reference, and the verdict. The caller frees it.
char *tables_difference(const struct bench_report *report, const struct result_row *row,
                        const char *label);

#endif
