// Adding up and subtracting tallies. Sections do it inside the process, and readers outside.
#ifndef CALLPROF_TALLY_SUMS_H
#define CALLPROF_TALLY_SUMS_H

#include "preload/shared/record_layout.h"

// Every sum of a struct record_tally. All that is done to tallies here follows from this list.
#define RECORD_TALLY_SUMS(X) \
    X(calls) X(total_ticks) X(child_ticks) X(waited_ticks) X(preempted_ticks)

// The two parts of a record_tally_number.
static inline uint32_t record_tally_edge(uint64_t number) {
    return number / RECORD_RECURSION_KINDS;
}

static inline enum record_recursion record_tally_kind(uint64_t number) {
    return number % RECORD_RECURSION_KINDS;
}

static inline void record_tally_add(struct record_tally *sum, const struct record_tally *tally) {
#define ADD(name) sum->name += tally->name;
    RECORD_TALLY_SUMS(ADD)
#undef ADD
}

// The earlier figure can be the larger: a sum of a running thread may miss a short call, and under
// the CPU clock a killed thread's open calls are known only up to its last hook.
static inline void record_reduce(uint64_t *figure, uint64_t earlier) {
    *figure -= earlier < *figure ? earlier : *figure;
}

static inline void record_tally_subtract(struct record_tally *tally,
                                         const struct record_tally *earlier) {
#define REDUCE(name) record_reduce(&tally->name, earlier->name);
    RECORD_TALLY_SUMS(REDUCE)
#undef REDUCE
}

static inline void record_edge_add(struct record_thread_edge *sum,
                                   const struct record_thread_edge *edge) {
    for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
        record_tally_add(&sum->tallies[kind], &edge->tallies[kind]);
    }
}

static inline bool record_edge_equals(const struct record_thread_edge *one,
                                      const struct record_thread_edge *other) {
    uint64_t differences = 0;
    for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
#define COMPARE_SUM(name) differences |= one->tallies[kind].name ^ other->tallies[kind].name;
        RECORD_TALLY_SUMS(COMPARE_SUM)
#undef COMPARE_SUM
    }
    return !differences;
}

// Makes a sum that includes `before` include `after` instead.
static inline void record_edge_replace(struct record_thread_edge *sum,
                                       const struct record_thread_edge *before,
                                       const struct record_thread_edge *after) {
    for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
#define REPLACE(name) \
    sum->tallies[kind].name += after->tallies[kind].name - before->tallies[kind].name;
        RECORD_TALLY_SUMS(REPLACE)
#undef REPLACE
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
