// The times of one build, just measured or read from a baseline: a row for each workload and
// setting, and a column for each watched function and the total. All text is valid UTF-8.
#ifndef CALLPROF_RESULTS_H
#define CALLPROF_RESULTS_H

#include <glib.h>

#include "report/bench/machine.h"
#include "report/bench/statistics.h"

#define TOTAL_LABEL "total"

struct result_cell {
    struct statistics statistics;  // over the runs in which the function ran
    GArray *times_s;               // double; empty in a baseline
};

struct result_row {
    char *workload;
    GStrv setting;  // `NAME=VALUE` for each parameter
    char *name;     // both, for people
    char *key;      // both, whatever the order of the parameters
    char *command;
    char *failure;      // why a run failed, or NULL
    uint32_t runs;      // that were timed
    GHashTable *cells;  // struct result_cell by label; a function that never ran has none
};

struct results {
    struct machine machine;
    GStrv within;       // the FUNCs of --within
    GPtrArray *labels;  // char *: the columns
    GPtrArray *rows;    // struct result_row
    GHashTable *rows_by_key;
};

// With no machine, rows or columns.
struct results *results_new(void);
void results_free(struct results *results);

typedef struct results Results;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

// The workload of `-- COMMAND`. It is not named after the program, which may be another build's.
#define UNNAMED_WORKLOAD "command"

// Copies its arguments. NULL if there is such a row already.
struct result_row *results_add_row(struct results *results, const char *workload,
                                   char *const *setting, const char *command);

// The row of `results` with the same workload and setting as `row`, or NULL.
const struct result_row *results_counterpart(const struct results *results,
                                             const struct result_row *row);

bool results_have_label(const struct results *results, const char *label);
guint results_count_failures(const struct results *results);

static inline struct result_row *results_row(const struct results *results, guint index) {
    return results->rows->pdata[index];
}

// Adds the cell if it is new.
struct result_cell *result_row_cell(struct result_row *row, const char *label);

// The count is 0 if the function did not run, if the row failed, and if `row` is NULL.
const struct statistics *result_row_statistics(const struct result_row *row, const char *label);

// Each run's time (double). NULL where the count of the statistics is 0.
const GArray *result_row_times(const struct result_row *row, const char *label);

// `reference` may be NULL.
enum verdict result_row_judge(const struct result_row *row, const struct result_row *reference,
                              const char *label, struct thresholds thresholds);

#endif
