// The pictures on a benchmark's page. They need no script, which a viewer of attachments may block.
#ifndef CALLPROF_BENCH_PLOTS_H
#define CALLPROF_BENCH_PLOTS_H

#include "report/bench/page.h"

// A plot for each cell that ran, with its runs and its reference's in the order that they ran.
void plots_write_runs(const struct page *page);

// For each workload and column: a curve over one parameter, or a heat map over more.
void plots_write_sweep(const struct page *page);

#endif
