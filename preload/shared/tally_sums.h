// Adding up and subtracting tallies. Sections do it inside the process, and readers outside.
#ifndef CALLPROF_TALLY_SUMS_H
#define CALLPROF_TALLY_SUMS_H

#include "preload/shared/record_layout.h"

static inline void record_tally_add(struct record_tally *sum, const struct record_tally *tally) {
    sum->calls += tally->calls;
    sum->total_ticks += tally->total_ticks;
    sum->child_ticks += tally->child_ticks;
}

// The earlier figure can be the larger: a sum of a running thread may miss a short call, and under
// the CPU clock a killed thread's open calls are known only up to its last hook.
static inline void record_reduce(uint64_t *figure, uint64_t earlier) {
    *figure -= earlier < *figure ? earlier : *figure;
}

static inline void record_tally_subtract(struct record_tally *tally,
                                         const struct record_tally *earlier) {
    record_reduce(&tally->calls, earlier->calls);
    record_reduce(&tally->total_ticks, earlier->total_ticks);
    record_reduce(&tally->child_ticks, earlier->child_ticks);
}

static inline void record_edge_add(struct record_thread_edge *sum,
                                   const struct record_thread_edge *edge) {
    for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
        record_tally_add(&sum->tallies[kind], &edge->tallies[kind]);
    }
}

// `earlier` is NULL for an edge that is new. Returns whether anything is left.
static inline bool record_edge_subtract(struct record_thread_edge *edge,
                                        const struct record_thread_edge *earlier) {
    bool left = false;
    for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
        struct record_tally *tally = &edge->tallies[kind];
        if (earlier) record_tally_subtract(tally, &earlier->tallies[kind]);
        left |= tally->calls || tally->total_ticks;
    }
    return left;
}

#endif
