// The sum of all threads' tallies at one moment, with the open calls counted up to it.
#ifndef CALLPROF_TOTALS_H
#define CALLPROF_TOTALS_H

#include "preload/shared/record_layout.h"

// Fills a row for each of the process's edges, in order. Call it under the lock, which keeps their
// number still; the other threads run on.
void totals_take(struct record_thread_edge *rows);

#endif
