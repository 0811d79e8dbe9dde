// The columns that split self time into work and waiting, and those of the lengths of calls, in
// the text tables that need them.
#ifndef CALLPROF_WAIT_COLUMNS_H
#define CALLPROF_WAIT_COLUMNS_H

#include "report/base/grid.h"
#include "report/model/table.h"

// `sum` adds up the table's rows. The measure that they are sorted by is always shown. Otherwise
// a table without notable waits gets no column, and a narrow terminal only that of the work.
struct measure_list wait_columns_choose(const struct terminal *terminal, const struct row *sum,
                                        enum sort_column order);

// Adds p99 and max if `has_lengths` and the terminal has room for them beside the columns that are
// chosen. The length that the rows are sorted by is always added.
void length_columns_choose(struct measure_list *chosen, const struct terminal *terminal,
                           bool has_lengths, enum sort_column order);

// `1.20 ms`, or `<1.20 ms` for a max that is only a bound. The caller frees it.
char *describe_row_time(const struct row *row, enum measure measure);

// The table's totals, as wait_columns_choose wants them.
struct row wait_columns_sum(const struct table *table);

// A new array of struct grid_column: the `count` in `others`, with the chosen ones before the last
// GRID_NAME column.
GArray *wait_columns_among(const struct grid_column *others, size_t count,
                           const struct measure_list *chosen);

void wait_columns_add_cells(struct grid *grid, const struct measure_list *chosen,
                            const struct row *row);

#endif
