// The CSV columns of measures.
#ifndef CALLPROF_CSV_MEASURES_H
#define CALLPROF_CSV_MEASURES_H

#include "report/base/csv_writer.h"
#include "report/model/measure.h"

// A count, seconds, or an empty cell for NOT_MEASURED.
void csv_amount(struct csv_writer *csv, enum measure measure, uint64_t amount);

// `columns`, and then the names of `added`. With `suffixes`, such as `_old,_new`, each measure has
// a column for each of them; they may be NULL. The caller frees the result.
char *csv_columns_with(const char *columns, const struct measure_list *added, const char *suffixes);

#endif
