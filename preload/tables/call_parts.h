// The waits and long callees of an open call, which explain it if it turns out to be slow.
#ifndef CALLPROF_CALL_PARTS_H
#define CALLPROF_CALL_PARTS_H

#include "preload/process/clock.h"

// How far a thread's clock is behind the one that it follows.
static inline uint64_t left_out_ticks(const struct record_thread *owner) {
    uint64_t pause = LOAD(owner->pause);
    if (!(pause & RECORD_CLOCK_STOPPED)) return pause;
    return clock_raw_ticks(owner) - record_paused_ticks(pause, 0);
}

// Those of the call that the frame holds now. No hook has to clear them for each call.
static inline struct record_call_parts *call_parts_of(struct record_frame *entry,
                                                      const struct record_thread *owner) {
    if (entry->parts.start_ticks != entry->start_ticks) {
        entry->parts = (struct record_call_parts){.start_ticks = entry->start_ticks,
                                                  .left_out_ticks = left_out_ticks(owner)};
    }
    return &entry->parts;
}

#endif
