// The table of `--by rank`, as part of the text report and as CSV.
#ifndef CALLPROF_BY_RANK_H
#define CALLPROF_BY_RANK_H

#include "report/base/csv_writer.h"
#include "report/base/terminal.h"
#include "report/model/ranks.h"

// What the figures are, and over how many ranks.
void by_rank_print_heading(const struct terminal *terminal, const struct rank_table *table);

// These write the table's first `count` rows.
void by_rank_print_rows(const struct terminal *terminal, const struct rank_table *table,
                        guint count);
void by_rank_write_csv(struct csv_writer *csv, const struct rank_table *table, guint count,
                       bool non_ascii);

#endif
