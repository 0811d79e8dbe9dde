// Gives each wait to the function that waited. shared/waiting.h says how a wait is known.
#ifndef CALLPROF_WAITS_H
#define CALLPROF_WAITS_H

#include "preload/process/clock.h"
#include "preload/tables/thread.h"

static ALWAYS_INLINE bool gap_is_long(const struct record_thread *owner, uint64_t now) {
    return UNLIKELY(now - LOAD(owner->last_ticks) > owner->long_gap_ticks);
}

// Gives `top` the wait in the gap since the thread's last hook. Returns the clock after that, so
// that the cost falls to the function whose gap it was. It needs no guard.
uint64_t waits_charge(const struct frame *top);

// The clock, for a hook that is about to change the stack. `mode` is as for clock_ticks_as.
static ALWAYS_INLINE uint64_t waits_hook_ticks(enum hook_mode mode, const struct frame *top) {
    uint64_t now = clock_ticks_as(mode, top->owner);
    return gap_is_long(top->owner, now) ? waits_charge(top) : now;
}

// The wait in the gap that any running thread is in at `now`, by its own clock.
uint64_t waits_so_far(const struct record_thread *owner, uint64_t now);

// The rest is for use under the lock.

// For the calling thread, which has just taken these tables.
void waits_start(struct record_thread *owner);

// The same for a thread whose calls have been open since its process was forked.
void waits_start_at_fork(struct record_thread *owner);

// When recording is switched off or on.
void waits_switch(struct record_thread *owner, bool disabled);

// At exit, leaves what a reader needs to know of a running thread's last gap.
void waits_note_exit(struct record_thread *owner);

#endif
