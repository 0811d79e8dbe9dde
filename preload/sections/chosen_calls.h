// Makes a section or a phase of each call of a function that --section or --timer names.
#ifndef CALLPROF_CHOSEN_CALLS_H
#define CALLPROF_CHOSEN_CALLS_H

#include "preload/shared/board_layout.h"
#include "preload/tables/thread.h"

struct chosen_call {
    uint32_t depth;
    const struct board_choice *choice;
    struct section *section;  // NULL unless it began one
    uint64_t phase;           // 0 unless it began a phase
    uint32_t generation;      // of the process whose section it is
    struct chosen_call *outer;
};

// These two tell the hooks that a call needs a guard.
bool chosen_call_begins(const struct board_choice *choice);

static ALWAYS_INLINE bool chosen_call_ends(uint32_t depth) {
    const struct chosen_call *call = LOAD(thread.chosen_call);
    return call && call->depth >= depth;
}

// Inside a guard: just before the call is opened at `depth`, and just after it is closed.
void chosen_call_begin(const struct board_choice *choice, uint32_t depth);
void chosen_call_end(uint32_t depth);

// Takes the calls above `base` off this thread, and puts them back above another. Their sections
// stay open meanwhile; their phases, which belong to a thread, end and begin again.
struct chosen_call *chosen_calls_suspend(uint32_t base);
void chosen_calls_resume(struct chosen_call *outermost, uint32_t base);

#endif
