// Each thread's stack of open calls, and the accounting that is done as they open and close.
#ifndef CALLPROF_CALL_STACK_H
#define CALLPROF_CALL_STACK_H

#include "preload/tables/thread.h"

// A call is recursive when the frame in which its callee last became outermost still holds that
// callee. Unlike a count of open calls, this cannot be left stale by a handler that never returns.
static ALWAYS_INLINE struct record_tally *call_stack_tally(const struct frame *frames,
                                                           const struct link *link,
                                                           uint32_t depth) {
    struct record_thread_edge *edge = link->edge;
    struct thread_function *callee = link->callee;
    uint32_t outermost = callee->outermost;
    if (LIKELY(outermost >= depth || frames[outermost].link->callee != callee)) {
        callee->outermost = edge->outermost = depth;
        return &edge->tallies[RECORD_PRIMITIVE];
    }
    outermost = edge->outermost;
    if (outermost < depth && frames[outermost].link->edge == edge) {
        return &edge->tallies[RECORD_EDGE_RECURSIVE];
    }
    edge->outermost = depth;
    return &edge->tallies[RECORD_CALLEE_RECURSIVE];
}

// Opens a call above the frame that `state` has on top; there must be room. False, with nothing
// changed, when a signal handler has been at the stack since `state` and `now` were read.
//
// The call is counted here, so that one whose body runs is counted however it ends.
static ALWAYS_INLINE bool call_stack_push(uint64_t state, struct frame frame,
                                          struct record_path_tally *path, uint64_t now,
                                          uint64_t calls) {
    uint32_t depth = (uint32_t)state + 1;
    struct frame *frames = thread.frames;
    struct record_frame *open = &thread.open[depth];
    struct record_tally *tally = call_stack_tally(frames, frame.link, depth);
    frames[depth].link = frame.link;
    frames[depth].sp = frame.sp;
    frames[depth].address = frame.address;
    open->tally = tally;
    open->path = path;
    open->start_ticks = now;
    if (UNLIKELY(!processor_commit(&thread.state, state, state + THREAD_SEQUENCE_STEP + 1))) {
        return false;
    }
    PUBLISH(thread.record->depth, depth);
    processor_add(&tally->calls, calls);
    processor_add(&path->calls, calls);
    return true;
}

// Closes the call that `state` has on top, with the same contract.
static ALWAYS_INLINE bool call_stack_pop(uint64_t state, uint64_t now) {
    // All is read before the commit, after which a handler may reuse the frame.
    uint32_t depth = (uint32_t)state;
    const struct record_frame *open = &thread.open[depth];
    struct record_tally *tally = open->tally;
    struct record_tally *caller_tally = open[-1].tally;
    struct record_path_tally *path = open->path;
    uint64_t elapsed = now - open->start_ticks;
    if (UNLIKELY(!processor_commit(&thread.state, state, state + THREAD_SEQUENCE_STEP - 1))) {
        return false;
    }
    struct record_thread *owner = thread.record;
    STORE(owner->depth, depth - 1);
    STORE(owner->last_ticks, now);
    processor_add(&tally->total_ticks, elapsed);
    processor_add(&caller_tally->child_ticks, elapsed);
    processor_add(&path->total_ticks, elapsed);
    return true;
}

// The rest is for use inside a guard.

bool call_stack_create(struct thread_tables *tables, struct record_path *root,
                       uint32_t least_capacity);

// Makes room for one more frame. False when memory ran out.
bool call_stack_reserve(void);

void call_stack_close_top(void);

// Closes the frames above `depth`, whose exit hooks were skipped, and counts that.
void call_stack_repair_to(uint32_t depth);

// Puts back calls that were counted before, on top of whatever is open now.
void call_stack_reopen(const struct frame *frames, uint32_t count, uint64_t start_ticks);
void call_stack_reopen_inherited(void);

#endif
