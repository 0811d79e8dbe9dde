// The part of the record that tells of single calls: how long they took, and which were slowest.
#ifndef CALLPROF_LENGTHS_LAYOUT_H
#define CALLPROF_LENGTHS_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

#include "preload/shared/length_buckets.h"

enum {
    RECORD_SLOWEST_CALLS = 4,  // of each function
    RECORD_LONG_CALLEES = 3,   // of each call
    RECORD_TIMELINE_CALLS = 16000,
    RECORD_TIMELINE_PHASES = 4000,
    RECORD_TIMELINE_LEAST_NS = 10 * 1000,
};

// Three sums follow the buckets, and are kept in the same way. With them, the number and the total
// of the short calls follow from the function's tallies.
enum {
    LENGTH_BUCKETED_TICKS = LENGTH_BUCKETS,
    LENGTH_UNENDED_CALLS,  // closed other than by a return
    LENGTH_UNENDED_TICKS,
    RECORD_OCTAVES = LENGTH_OCTAVES + 1,
};

struct record_octave {
    uint64_t counts[LENGTH_STEPS];
    uint64_t logged[LENGTH_STEPS];  // how much of each is in the header's `length_changes`
};

// Of a function's calls that were not recursive. All threads share its first histogram. One that
// adds to it often gets another for itself.
struct record_histogram {
    uint32_t function;
    uint32_t has_changed;  // since the last boundary of a section
    struct record_histogram *next_changed;
    struct record_octave *octaves[RECORD_OCTAVES];  // NULL until it is needed
    char padding[48];
};

// What one bucket gained between two boundaries of sections.
struct record_length_change {
    uint32_t function, bucket;
    uint64_t count;
};

// What an open call has met with so far. Only a long call has any, so the fast path never looks.
struct record_call_parts {
    uint64_t start_ticks;     // of the call. With another, these are left from an earlier one
    uint64_t left_out_ticks;  // by which its thread's clock was behind then
    uint64_t waited_ticks, preempted_ticks;  // with those of the callees that have ended
    uint64_t callee_ticks[RECORD_LONG_CALLEES];
    uint32_t callees[RECORD_LONG_CALLEES];
    uint32_t reopened;  // after a fork or a switch of coroutines, so it is only a piece of a call
};

// Once every place is taken, a new callee takes that of the least if it is longer.
static inline void record_parts_add_callee(struct record_call_parts *parts, uint32_t function,
                                           uint64_t ticks) {
    int least = 0;
    for (int i = 0; i < RECORD_LONG_CALLEES; i++) {
        if (parts->callees[i] == function) {
            parts->callee_ticks[i] += ticks;
            return;
        }
        if (parts->callee_ticks[i] < parts->callee_ticks[least]) least = i;
    }
    if (ticks <= parts->callee_ticks[least]) return;
    parts->callees[least] = function;
    parts->callee_ticks[least] = ticks;
}

// One of a function's slowest calls, or of the timeline's. A longer call takes its place.
struct record_long_call {
    uint64_t ticks;  // 0 while it is being written
    // By the wall clock. They are further apart than `ticks` if recording was disabled in between.
    uint64_t start_ticks, end_ticks;
    const struct record_path_tally *path;
    uint32_t function;
    int32_t tid;
    uint32_t returned;
    struct record_call_parts parts;
};

#endif
