// Fits a table to a terminal without leaving out a cell, since any of them may be the regression.
#ifndef CALLPROF_BENCH_NARROW_TABLE_H
#define CALLPROF_BENCH_NARROW_TABLE_H

#include "report/base/grid.h"

// The first row and the first column of `grid` name its cells.
void narrow_table_print(const struct grid *grid, const struct terminal *terminal);

#endif
