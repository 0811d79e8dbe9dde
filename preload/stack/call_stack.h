// Each thread's stack of open calls, and the accounting that is done as they open and close.
//
// A signal handler can come in at any instruction. A hook prepares its change out of sight, and
// commits it only if its view of the stack still holds. False from any function here means that it
// did not, or that the call takes a guard, and that nothing has changed that anybody looks at.
#ifndef CALLPROF_CALL_STACK_H
#define CALLPROF_CALL_STACK_H

#include "preload/process/clock.h"
#include "preload/stack/coroutines.h"
#include "preload/stack/kept_frames.h"
#include "preload/stack/levels.h"
#include "preload/tables/paths.h"

// Whether the exit hook runs where that frame's function would call it.
static ALWAYS_INLINE bool frame_is_left_by(const struct frame *frame,
                                           const struct hook_call *call) {
    if (LIKELY(call->sp == frame->sp) && LIKELY(call->pc != call->call_site)) return true;
    // An optimized function may take down its frame first, and then jump to the hook.
    return call->pc == call->call_site && call->sp == frame->address;
}

static ALWAYS_INLINE uint64_t later_of(uint64_t one, uint64_t other) {
    return one > other ? one : other;
}

// All that it takes to account for a call once it is closed, when a handler may reuse its frame.
struct bill {
    struct record_thread *owner;
    struct record_frame *caller_twin;
    struct record_tally *tally, *caller_tally;
    struct record_path_tally *path;
    uint64_t start_ticks;
};

// A handler with kept frames leaves no other trace than its caller's `resumed_ticks`. If it came
// between a hook's reading of the clock and its commit, that reading is moved past it, here for the
// start and by the exit hooks for the end, so that its time is not charged twice.
static ALWAYS_INLINE struct bill call_stack_bill(const struct frame *frame) {
    const struct frame *caller = frame->caller;
    uint64_t start = later_of(frame->twin->start_ticks, caller->twin->resumed_ticks);
    return (struct bill){frame->owner,  caller->twin, frame->tally,
                         caller->tally, frame->path,  start};
}

static ALWAYS_INLINE void call_stack_charge(struct bill bill, uint64_t end_ticks) {
    PUBLISH(bill.owner->top, bill.caller_twin);
    STORE(bill.owner->last_ticks, end_ticks);
    STORE(bill.caller_twin->resumed_ticks, end_ticks);
    processor_add(&bill.tally->total_ticks, end_ticks - bill.start_ticks);
    processor_add(&bill.caller_tally->child_ticks, end_ticks - bill.start_ticks);
    processor_add(&bill.path->total_ticks, end_ticks - bill.start_ticks);
}

// Between kept frames, the same top is the same stack.
static ALWAYS_INLINE bool call_stack_commit_kept(struct view view, struct frame *next) {
    return processor_commit(&thread.top_and_changes.first, (uintptr_t)view.top, (uintptr_t)next);
}

// A spare frame can be on top again, or above the same top, and hold another call.
static ALWAYS_INLINE bool call_stack_commit_spare(struct view view, struct frame *next) {
    return processor_commit_pair(&thread.top_and_changes,
                                 (struct word_pair){(uintptr_t)view.top, view.changes},
                                 (struct word_pair){(uintptr_t)next, view.changes + 1});
}

// The link that vouches for a call from `top`, or NULL.
static ALWAYS_INLINE struct link *fitting_link(const struct frame *top,
                                               const struct hook_call *call) {
    const struct hash_table *links = LOAD(thread.links);
    const struct site *caller = top->link->site;
    struct link *link;
    HASH_TABLE_SEARCH(link, links, link_hash(call->pc, call->call_site, caller)) {
        if (link->pc == call->pc && link->call_site == call->call_site &&
            link->function == call->function && link->caller == caller &&
            link_vouches(link, top->address - link_frame_address(link, call), gate.epoch)) {
            break;
        }
    }
    return link;
}

static ALWAYS_INLINE bool call_stack_push(struct view view, struct frame *frame,
                                          uint64_t start_ticks) {
    struct record_thread *owner = frame->owner;
    struct record_frame *twin = frame->twin;
    // The fast path can leave the second as it is, since its two clocks never go back. A CPU clock
    // does, when a thread's tables pass to another.
    twin->start_ticks = twin->resumed_ticks = start_ticks;
    if (frame_is_kept(frame)) {
        frame_restack_on(frame, view.top);
        if (UNLIKELY(!call_stack_commit_kept(view, frame))) return false;
    } else {
        frame_stack_on(frame, view.top);
        if (UNLIKELY(!call_stack_commit_spare(view, frame))) return false;
    }
    PUBLISH(owner->top, twin);
    return true;
}

// A call is counted as it opens, so that one whose body runs is counted however it ends. `mode` is
// as for clock_ticks_as.
static ALWAYS_INLINE bool call_stack_open(enum gate_mode mode, struct view view,
                                          struct frame *frame) {
    struct record_tally *tally = frame->tally;
    struct record_path_tally *path = frame->path;
    if (!call_stack_push(view, frame, clock_ticks_as(mode, frame->owner))) return false;
    if (mode == GATE_GENERAL && clock_is_stopped(frame->owner)) return true;
    processor_add(&tally->calls, 1);
    processor_add(&path->calls, 1);
    return true;
}

static ALWAYS_INLINE bool call_stack_close(struct view view, uint64_t now) {
    const struct frame *frame = view.top;
    struct bill bill = call_stack_bill(frame);
    if (frame_is_kept(frame)) {
        if (UNLIKELY(!call_stack_commit_kept(view, frame->caller))) return false;
        // A handler that switched coroutines may have closed the call and opened it again.
        bill.start_ticks = later_of(bill.start_ticks, frame->twin->start_ticks);
        now = later_of(now, frame->twin->resumed_ticks);
    } else if (UNLIKELY(!call_stack_commit_spare(view, frame->caller))) {
        return false;
    }
    call_stack_charge(bill, later_of(now, bill.start_ticks));
    return true;
}

// NULL when that depth has none yet.
static ALWAYS_INLINE struct frame *call_stack_fill_spare(struct frame *top, struct call call,
                                                         struct record_path_tally *path) {
    struct levels *levels = LOAD(thread.levels);
    struct frame *frame = levels_spare(levels, top->depth + 1);
    if (frame) frame_fill(frame, call, levels_recursion(levels, top, call.link), path);
    return frame;
}

// Opens a call that is known to be in order.
static ALWAYS_INLINE bool call_stack_try_call(enum gate_mode mode, struct view view,
                                              struct call call) {
    struct record_path_tally *path = path_find(call.link, view.top->path);
    if (!path) return false;
    struct frame *frame = path_is_own(path) ? kept_frame_find(view.top, call) : NULL;
    if (!frame && path_is_own(path) && --thread.frame_patience < 0) return false;
    if (!frame) frame = call_stack_fill_spare(view.top, call, path);
    if (!frame) return false;
    if (LIKELY(call_stack_open(mode, view, frame))) return true;
    // The levels may just have followed a stack that a handler had since switched away from.
    if (coroutines_exist()) thread.followed_depth = 0;
    return false;
}

// The rest is for use inside a guard.

// Gives new tables the frame that stands for the missing caller of a thread's first call. False
// when memory ran out.
bool call_stack_create(struct thread_tables *tables);

// A frame for a call from the top one, to be opened next; NULL when memory ran out. The top may be
// replaced with an equal meanwhile.
struct frame *call_stack_prepare(struct call call);

void call_stack_close_top(void);

// Closes the frames above `depth`, whose exit hooks were skipped, and counts that.
void call_stack_repair_to(uint32_t depth);

// Copies the `count` innermost calls from `top` down, the outermost of them first.
void call_stack_copy(const struct frame *top, uint32_t count, struct call *calls);

// Puts back calls that were counted before, on top of whatever is open now.
void call_stack_reopen(const struct call *calls, uint32_t count, uint64_t start_ticks);

// The same for all of `top`, a stack from before a fork.
void call_stack_inherit(const struct frame *top, uint64_t start_ticks);

#endif
