// The one place where a call's time is added up, whatever closed it.
#ifndef CALLPROF_CLOSING_H
#define CALLPROF_CLOSING_H

#include "preload/lengths/lengths.h"
#include "preload/tables/frame.h"

// Only after a return is the time that of a whole call.
enum close_reason {
    CLOSED_BY_RETURN,
    CLOSED_BY_REPAIR,      // a jump, an exception or the end of its thread skipped its exit hook
    CLOSED_BY_FORK,        // it is about to be opened again in a child's own tables
    CLOSED_BY_SUSPENSION,  // its coroutine was switched away from
    CLOSED_BY_THROTTLING,  // its function was throttled while it was open
};

// A copy of what is needed of a frame, since a handler may use the frame again once it is off the
// stack.
struct closing {
    struct record_thread *owner;
    struct record_frame *caller_record;
    struct record_tally *tally, *caller_tally;
    struct record_path_tally *path;
    uint64_t start_ticks;
};

// Before the commit. The start is moved as rule 6 in call_stack.h says.
static ALWAYS_INLINE struct closing closing_begin(const struct frame *frame) {
    const struct frame *caller = frame->caller;
    uint64_t start = later_of(frame->record->start_ticks, caller->record->resumed_ticks);
    return (struct closing){frame->owner,  caller->record, frame->tally,
                            caller->tally, frame->path,    start};
}

// After the commit.
static ALWAYS_INLINE void closing_finish(struct closing closing, uint64_t end_ticks,
                                         enum close_reason reason) {
    uint64_t ticks = end_ticks - closing.start_ticks;
    PUBLISH(closing.owner->top, closing.caller_record);
    STORE(closing.owner->last_ticks, end_ticks);
    STORE(closing.caller_record->resumed_ticks, end_ticks);
    processor_add(&closing.tally->total_ticks, ticks);
    processor_add(&closing.caller_tally->child_ticks, ticks);
    processor_add(&closing.path->total_ticks, ticks);
    if (reason == CLOSED_BY_REPAIR) processor_add(&closing.owner->repairs, 1);
}

// After that. The fast path has no need of it, as it takes only calls that are not notable.
static ALWAYS_INLINE void closing_note_length(struct closing closing, struct frame *frame,
                                              const struct link *link, uint64_t end_ticks,
                                              enum close_reason reason) {
    uint64_t ticks = end_ticks - closing.start_ticks;
    if (reason == CLOSED_BY_RETURN && ticks <= frame->notable_ticks) return;
    lengths_note(&(struct closed_call){frame, link, closing.tally, closing.path,
                                       closing.caller_record, closing.start_ticks, ticks,
                                       reason == CLOSED_BY_RETURN});
}

#endif
