// Notes the length of each call that is worth it. Most are not: a short call's length follows from
// the tallies, unless it is its function's longest so far.
#ifndef CALLPROF_LENGTHS_NOTING_H
#define CALLPROF_LENGTHS_NOTING_H

#include "preload/tables/thread.h"

// A call that has just left the stack. All but `frame` were read before that, since a handler may
// have used the frame again.
struct closed_call {
    struct frame *frame;
    const struct link *link;
    const struct record_tally *tally;
    const struct record_path_tally *path;
    struct record_frame *caller_record;
    uint64_t start_ticks, ticks;
    bool returned;
};

// For a call that is longer than its frame's `notable_ticks`, or did not return. It takes a guard
// only to add something new.
void lengths_note(const struct closed_call *call);

// A phase has to be longer than this to be noted.
extern struct longest_calls long_phases __attribute__((visibility("hidden")));

// `generation` is that of the process that began it.
void lengths_note_phase(uint32_t timer, uint32_t generation, uint64_t start_ticks,
                        uint64_t end_ticks);

// For a new record, once the process has run long enough to know its clock's rate.
void lengths_start(void);

#endif
