// Each thread's stack of open calls, and the accounting that is done as they open and close.
//
// A signal handler can come in at any instruction. A hook prepares its change out of sight, and
// makes it with one write of `thread.top`.
#ifndef CALLPROF_CALL_STACK_H
#define CALLPROF_CALL_STACK_H

#include "preload/process/clock.h"
#include "preload/stack/kept_frames.h"
#include "preload/stack/levels.h"
#include "preload/tables/paths.h"

enum commit {
    // Enough between kept frames, with no coroutines about: a handler that returns has then left
    // the same one on top. thread_make_ready sees to a handler that forked.
    COMMIT_BY_STORE,
    COMMIT_IF_UNCHANGED,
};

static ALWAYS_INLINE bool call_stack_commit(enum commit commit, struct frame *top,
                                            struct frame *next) {
    if (commit == COMMIT_IF_UNCHANGED) {
        return processor_commit((uintptr_t *)&thread.top, (uintptr_t)top, (uintptr_t)next);
    }
    SIGNAL_FENCE();
    STORE(thread.top, next);
    SIGNAL_FENCE();
    return true;
}

// Whether the exit hook runs where that frame's function would call it.
static ALWAYS_INLINE bool frame_is_left_by(const struct frame *frame,
                                           const struct hook_call *call) {
    if (LIKELY(call->sp == frame->sp) && LIKELY(call->pc != call->call_site)) return true;
    // An optimized function may take down its frame first, and then jump to the hook.
    return call->pc == call->call_site && call->sp == frame->address;
}

// Opens `frame` above `top`. False, with nothing changed that any hook or reader looks at, if that
// is the top no longer.
static ALWAYS_INLINE bool call_stack_push(enum commit commit, struct record_thread *owner,
                                          struct frame *top, struct frame *frame, uint64_t now) {
    struct record_frame *twin = frame->twin;
    frame_stack_on(frame, top, now);
    if (UNLIKELY(!call_stack_commit(commit, top, frame))) return false;
    PUBLISH(owner->top, twin);
    return true;
}

static ALWAYS_INLINE uint64_t later_of(uint64_t one, uint64_t other) {
    return one > other ? one : other;
}

static ALWAYS_INLINE void call_stack_charge(const struct frame *frame, const struct frame *caller,
                                            uint64_t ticks) {
    processor_add(&frame->tally->total_ticks, ticks);
    processor_add(&caller->tally->child_ticks, ticks);
    processor_add(&frame->path->total_ticks, ticks);
}

// Closes `top`, with the same contract. It is for the caller to give back a spare frame.
//
// A handler that came between a hook's reading of the clock and its commit ran as a callee of the
// frame then on top. Each reading is moved past such a call, so that no time is charged twice.
static ALWAYS_INLINE bool call_stack_pop(enum commit commit, struct frame *top, uint64_t now) {
    struct frame *caller = top->caller;
    struct record_thread *owner = top->owner;
    struct record_frame *twin = top->twin;
    struct record_frame *caller_twin = caller->twin;
    uint64_t start = later_of(twin->start_ticks, caller_twin->resumed_ticks);
    if (UNLIKELY(!call_stack_commit(commit, top, caller))) return false;
    PUBLISH(owner->top, caller_twin);
    uint64_t end = later_of(now, twin->resumed_ticks);
    STORE(owner->last_ticks, end);
    STORE(caller_twin->resumed_ticks, end);
    call_stack_charge(top, caller, end - start);
    return true;
}

// The rest serves any frame, and coroutines. `mode` is as for clock_ticks_as.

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

static ALWAYS_INLINE bool call_stack_open_at(struct frame *top, struct frame *frame,
                                             uint64_t start) {
    // A thread's CPU clock starts afresh when its tables go to another.
    frame->twin->resumed_ticks = start;
    return call_stack_push(COMMIT_IF_UNCHANGED, top->owner, top, frame, start);
}

// A call is counted as it opens, so that one whose body runs is counted however it ends.
static ALWAYS_INLINE bool call_stack_open_kept(enum gate_mode mode, struct frame *top,
                                               struct frame *kept) {
    if (!call_stack_open_at(top, kept, clock_ticks_as(mode, top->owner))) return false;
    processor_add(&kept->twin->calls, mode != GATE_GENERAL || !clock_is_stopped(top->owner));
    return true;
}

static ALWAYS_INLINE bool call_stack_open(enum gate_mode mode, struct frame *top,
                                          struct frame *frame) {
    // Read first, as a handler may give a spare frame back once it is open.
    struct record_tally *tally = frame->tally;
    struct record_path_tally *path = frame->path;
    if (!call_stack_open_at(top, frame, clock_ticks_as(mode, top->owner))) return false;
    if (mode == GATE_GENERAL && clock_is_stopped(top->owner)) return true;
    processor_add(&tally->calls, 1);
    processor_add(&path->calls, 1);
    return true;
}

static ALWAYS_INLINE bool call_stack_close(struct frame *top, uint64_t now) {
    if (!call_stack_pop(COMMIT_IF_UNCHANGED, top, now)) return false;
    if (!frame_is_kept(top)) levels_give_back(top);
    return true;
}

static ALWAYS_INLINE struct frame *call_stack_fill_spare(struct frame *top, struct call call,
                                                         struct record_path_tally *path) {
    struct levels *levels = LOAD(thread.levels);
    struct frame *frame = levels_take_spare(levels, top->depth + 1);
    if (frame) frame_fill(frame, call, levels_recursion(levels, top, call.link), path);
    return frame;
}

// Opens a call that is known to be in order. False when that takes a guard.
static ALWAYS_INLINE bool call_stack_try_call(enum gate_mode mode, struct frame *top,
                                              struct call call) {
    struct record_path_tally *path = path_find(call.link, top->path);
    if (!path) return false;
    if (path_is_own(path)) {
        struct frame *kept = kept_frame_find(top, call);
        if (kept) return call_stack_open_kept(mode, top, kept);
        if (--thread.frame_patience < 0) return false;
    }
    struct frame *spare = call_stack_fill_spare(top, call, path);
    if (!spare) return false;
    if (call_stack_open(mode, top, spare)) return true;
    levels_give_back(spare);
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
