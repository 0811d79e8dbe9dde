// Each thread's stack of open calls, and the accounting that is done as they open and close.
#ifndef CALLPROF_CALL_STACK_H
#define CALLPROF_CALL_STACK_H

#include "preload/process/clock.h"
#include "preload/tables/thread.h"

// Ask this before touching the arrays, which a signal handler may replace with larger ones.
static ALWAYS_INLINE bool call_stack_has_room(uint32_t depth) {
    bool has_room = depth + 1 < thread.capacity;
    SIGNAL_FENCE();
    return has_room;
}

static ALWAYS_INLINE bool call_stack_top_is(uint64_t state, const struct hook_call *call) {
    SIGNAL_FENCE();
    const struct frame *top = &thread.frames[(uint32_t)state];
    if (UNLIKELY(top->function != call->function)) return false;
    // An optimized function may take down its frame first, and then jump to the hook.
    return call->sp == (call->pc == call->call_site ? top->address : top->sp);
}

// A call is recursive when the frame in which its callee last became outermost still holds that
// callee. Unlike a count of open calls, this cannot be left stale by a handler that never returns.
static ALWAYS_INLINE struct record_tally *call_stack_tally(const struct link *link,
                                                           uint32_t depth) {
    struct record_thread_edge *edge = link->edge;
    struct thread_function *callee = link->callee;
    uint32_t outermost = callee->outermost;
    if (LIKELY(outermost >= depth) || LIKELY(thread.frames[outermost].link->callee != callee)) {
        callee->outermost = edge->outermost = depth;
        return &edge->tallies[RECORD_PRIMITIVE];
    }
    outermost = edge->outermost;
    if (outermost < depth && thread.frames[outermost].link->edge == edge) {
        return &edge->tallies[RECORD_EDGE_RECURSIVE];
    }
    edge->outermost = depth;
    return &edge->tallies[RECORD_CALLEE_RECURSIVE];
}

// Opens a call above the frame that `state` has on top. False, with nothing changed that any hook
// or reader looks at, when a signal handler has been at the stack since `state` was read.
//
// The call is counted here, so that one whose body runs is counted however it ends.
static ALWAYS_INLINE bool call_stack_push(struct record_thread *owner, uint64_t state,
                                          struct frame frame, struct record_path_tally *path,
                                          uint64_t now, uint64_t calls) {
    uint32_t depth = (uint32_t)state;
    struct record_frame *open = &thread.open[depth] + 1;
    struct frame *above = &thread.frames[depth] + 1;
    STORE(open->start_ticks, now);
    STORE(open->path, path);
    STORE(above->link, frame.link);
    STORE(above->function, frame.link->function);
    STORE(above->sp, frame.sp);
    STORE(above->address, frame.address);
    struct record_tally *tally = call_stack_tally(frame.link, depth + 1);
    STORE(open->tally, tally);
    uint64_t pushed = state + THREAD_SEQUENCE_STEP + 1;
    if (UNLIKELY(!processor_commit(&thread.state, state, pushed))) return false;
    PUBLISH(owner->depth, (uint32_t)pushed);
    processor_add(&tally->calls, calls);
    processor_add(&path->calls, calls);
    return true;
}

// The same under any clock, and uncounted while recording is disabled.
static ALWAYS_INLINE bool call_stack_open(uint64_t state, struct frame frame,
                                          struct record_path_tally *path) {
    return call_stack_push(thread.record, state, frame, path, clock_ticks(thread.record),
                           !clock_is_stopped(thread.record));
}

// Closes the call that `state` has on top, with the same contract.
static ALWAYS_INLINE bool call_stack_pop(uint64_t state, uint64_t now) {
    // All is read before the commit, after which a handler may reuse the frame.
    uint32_t depth = (uint32_t)state;
    struct record_thread *owner = thread.record;
    const struct record_frame *open = &thread.open[depth];
    struct record_tally *tally = open->tally;
    struct record_tally *caller_tally = open[-1].tally;
    struct record_path_tally *path = open->path;
    uint64_t elapsed = now - open->start_ticks;
    if (UNLIKELY(!processor_commit(&thread.state, state, state + THREAD_SEQUENCE_STEP - 1))) {
        return false;
    }
    STORE(owner->depth, depth - 1);
    STORE(owner->last_ticks, now);
    processor_add(&tally->total_ticks, elapsed);
    processor_add(&caller_tally->child_ticks, elapsed);
    processor_add(&path->total_ticks, elapsed);
    return true;
}

// The same for a call that no sample has fallen into; false for any other. With nothing to add up,
// a plain store can close it. Only a handler that came just before that store can have let a sample
// in after all, and then the call is put back.
static ALWAYS_INLINE bool call_stack_drop(uint64_t state, struct record_thread *owner) {
    uint64_t start = thread.open[(uint32_t)state].start_ticks;
    if (UNLIKELY(clock_sampled(owner) != start)) return false;
    uint64_t dropped = state + THREAD_SEQUENCE_STEP - 1;
    STORE(thread.state, dropped);
    SIGNAL_FENCE();
    if (UNLIKELY(clock_sampled(owner) != start) &&
        processor_commit(&thread.state, dropped, dropped + THREAD_SEQUENCE_STEP + 1)) {
        return false;
    }
    STORE(owner->depth, (uint32_t)dropped);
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
