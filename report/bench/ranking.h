// Finds the best of the settings, or of the workloads when there are no settings.
#ifndef CALLPROF_RANKING_H
#define CALLPROF_RANKING_H

#include "report/bench/bench_report.h"

struct ranking {
    const char *label;
    const char *workload;  // whose settings were ranked; NULL when workloads were
    const char *among;     // the `NAME=VALUE` of a pivot table's column; NULL for all settings
    // Failed rows and those without a time take no part. `best` is NULL when the hooks' overhead
    // could have decided the order, and `runner_up` also when `best` stands alone.
    const struct result_row *best, *runner_up;
    enum verdict lead;  // of the best over the runner-up
};

// A new array of struct ranking: for each workload and column, first within each column of a pivot
// table, and then over all settings. The total comes last.
GArray *rankings_new(const struct bench_report *report);

#endif
