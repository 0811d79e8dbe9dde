// Turns a record's tallies into the model's edges and paths.
//
// A process that was killed or is still running may be part of the way through a hook's few adds,
// and nanoseconds are rounded. These functions even that out, so that the tables always agree. Each
// change that is more than rounding adds 1 to `evened_out`, since after a clean exit it is a fault.
#ifndef CALLPROF_TALLIES_H
#define CALLPROF_TALLIES_H

#include "report/record/catalog.h"
#include "report/record/timebase.h"

// `tallies` holds struct record_thread_edge. Returns an array of struct edge.
GArray *tallies_to_edges(const GArray *tallies, struct catalog *catalog,
                         const struct timebase *timebase, uint64_t *evened_out);

// `nodes` holds the struct record_path of the thread whose edges are `edges`. Appends to `paths`.
void tallies_to_paths(const GArray *nodes, const GArray *edges, struct record_file *file,
                      struct catalog *catalog, const struct timebase *timebase, GArray *paths,
                      uint64_t *evened_out);

#endif
