// Each thread's stack of open calls, and the rules by which the hooks change it.
//
// A signal handler can interrupt a hook at any instruction. It may make calls of its own, jump away
// for good, switch coroutines or fork. Blocking signals would cost two system calls a hook, so only
// the slow path does that, in a guard. Everywhere else, these rules keep the stack right:
//
// 1. A hook first fills in a frame that nothing leads to yet. It then commits by writing one word,
//    the thread's top. A handler that never returns leaves either the old stack or the new one.
// 2. Counts and times change after the commit, each by one instruction, so no update is lost.
// 3. A handler that returns has closed all that it opened. If both the old and the new top are kept
//    frames, the hook's work is then still good, and the fast path commits with a plain store.
// 4. The handler may have used the spare frame that the hook had filled in. So a spare frame
//    commits by a compare-and-swap of the top and a count of changes. If that fails, the hook
//    starts again on a slower path.
// 5. A handler that switches coroutines can return to a hook with another frame on top. Once a
//    program has made one, the fast path is off, and kept frames commit by compare-and-swap too.
// 6. A handler may run after a hook has read the clock and before it commits. The handler's calls
//    note their end in their caller's `resumed_ticks`, and the interrupted call's start or end is
//    moved past that. So no time is charged twice.
// 7. In a forked child the control page is blank, which sends every new hook to the slow path, and
//    the parent's record is replaced with private memory. A hook that the forking handler returns
//    into therefore writes to nothing that matters, but it does leave a frame of the parent's on
//    top. The next hook sees that frame's generation, and opens the same calls in the child's own
//    tables. For this to hold, a hook writes to the record only through the frames that it read.
//    Anything else, such as `thread.record`, may be the child's by the time that it is loaded.
//
// False from a function here means that the commit failed, or that the call needs a guard. Nothing
// has then changed that anybody looks at.
#ifndef CALLPROF_CALL_STACK_H
#define CALLPROF_CALL_STACK_H

#include "preload/process/clock.h"
#include "preload/stack/closing.h"
#include "preload/stack/coroutines.h"
#include "preload/stack/depths.h"
#include "preload/stack/kept_frames.h"
#include "preload/stack/path_tree.h"
#include "preload/system/hook_symbols.h"
#include "preload/waits/waits.h"

// Whether the exit hook runs where that frame's function would call it.
static ALWAYS_INLINE bool frame_is_left_by(const struct frame *frame,
                                           const struct hook_call *call) {
    // This also holds when gcc has moved the function's end into a part of its own, such as
    // `f.part.0`, which is called from there and jumps to the hook.
    if (LIKELY(call->sp == frame->sp)) return true;
    // An optimized function may take down its frame first, and then jump to the hook.
    return call->function != FENTRY_FUNCTION && call->pc == call->return_address &&
           call->sp == frame->address;
}

// Between kept frames, the same top is the same stack.
static ALWAYS_INLINE bool call_stack_commit_kept(struct stack_state state, struct frame *next) {
    return processor_commit(&thread.top_and_changes.first, (uintptr_t)state.top, (uintptr_t)next);
}

// A spare frame can be on top again, or above the same top, and hold another call.
static ALWAYS_INLINE bool call_stack_commit_spare(struct stack_state state, struct frame *next) {
    return processor_commit_pair(&thread.top_and_changes,
                                 (struct word_pair){(uintptr_t)state.top, state.changes},
                                 (struct word_pair){(uintptr_t)next, state.changes + 1});
}

// The link for a call from `top`, if the slow path has found the stack in order for one just like
// it; otherwise NULL.
static ALWAYS_INLINE struct link *checked_link(const struct frame *top,
                                               const struct hook_call *call) {
    const struct hash_table *links = LOAD(thread.links);
    const struct site *caller = top->link->site;
    struct link *link;
    HASH_TABLE_SEARCH(link, links, link_hash(call->pc, call->return_address, caller)) {
        if (link->pc == call->pc && link->return_address == call->return_address &&
            link->function == call->function && link->caller == caller &&
            link_was_checked_at(link, top->address - link_frame_address(link, call),
                                control.epoch)) {
            break;
        }
    }
    return link;
}

static ALWAYS_INLINE bool call_stack_push(struct stack_state state, struct frame *frame,
                                          uint64_t start_ticks) {
    struct record_thread *owner = frame->owner;
    struct record_frame *entry = frame->record;
    // The fast path can leave the second as it is, since its two clocks never go back. A CPU clock
    // does, when a thread's tables pass to another.
    entry->start_ticks = entry->resumed_ticks = start_ticks;
    if (frame_is_kept(frame)) {
        frame_restack_on(frame, state.top);
        if (UNLIKELY(!call_stack_commit_kept(state, frame))) return false;
    } else {
        frame_stack_on(frame, state.top);
        if (UNLIKELY(!call_stack_commit_spare(state, frame))) return false;
    }
    PUBLISH(owner->top, entry);
    STORE(owner->last_ticks, start_ticks);
    return true;
}

// A call is counted as it opens, so that one whose body runs is counted however it ends. `mode` is
// as for clock_ticks_as.
static ALWAYS_INLINE bool call_stack_open(enum hook_mode mode, struct stack_state state,
                                          struct frame *frame) {
    struct record_tally *tally = frame->tally;
    struct record_path_tally *path = frame->path;
    if (!call_stack_push(state, frame, waits_hook_ticks(mode, state.top))) return false;
    if (mode == MODE_GENERAL && clock_is_stopped(frame->owner)) return true;
    processor_add(&tally->calls, 1);
    processor_add(&path->calls, 1);
    return true;
}

static ALWAYS_INLINE bool call_stack_close(struct stack_state state, uint64_t now,
                                           enum close_reason reason) {
    struct frame *frame = state.top;
    const struct link *link = frame->link;
    struct closing closing = closing_begin(frame);
    if (frame_is_kept(frame)) {
        if (UNLIKELY(!call_stack_commit_kept(state, frame->caller))) return false;
        // A handler that switched coroutines may have closed the call and opened it again.
        closing.start_ticks = later_of(closing.start_ticks, frame->record->start_ticks);
        now = later_of(now, frame->record->resumed_ticks);
    } else if (UNLIKELY(!call_stack_commit_spare(state, frame->caller))) {
        return false;
    }
    now = later_of(now, closing.start_ticks);
    closing_finish(closing, now, reason);
    closing_note_length(closing, frame, link, now, reason);
    return true;
}

// NULL when that depth has none yet.
static ALWAYS_INLINE struct frame *call_stack_fill_spare(struct frame *top, struct call call,
                                                         struct record_path_tally *path) {
    struct depths *depths = LOAD(thread.depths);
    struct frame *frame = depths_spare(depths, top->depth + 1);
    if (frame) frame_fill(frame, call, depths_recursion(depths, top, call.link), path);
    return frame;
}

// The frame for a call that is known to be in order: its kept one, or else the spare one. NULL when
// it is time to ask the budget for a path or a frame, which takes a guard.
static ALWAYS_INLINE struct frame *call_stack_find_frame(struct frame *top, struct call call) {
    struct record_path_tally *path = path_find(call.link, top->path);
    if (!path) return NULL;
    if (path_is_own(path)) {
        struct frame *kept = kept_frame_find(top, call);
        if (kept || --thread.calls_until_frame_retry < 0) return kept;
    }
    return call_stack_fill_spare(top, call, path);
}

// Opens a call that is known to be in order.
static ALWAYS_INLINE bool call_stack_try_call(enum hook_mode mode, struct stack_state state,
                                              struct call call) {
    struct frame *frame = call_stack_find_frame(state.top, call);
    if (!frame) return false;
    if (LIKELY(call_stack_open(mode, state, frame))) return true;
    // The depths may just have followed a stack that a handler had since switched away from.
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

void call_stack_close_top(enum close_reason reason);

// Closes the frames above `depth`, whose exit hooks were skipped.
void call_stack_repair_to(uint32_t depth);

// Copies the `count` innermost calls from `top` down, the outermost of them first.
void call_stack_copy(const struct frame *top, uint32_t count, struct call *calls);

// Puts back calls that were counted before, on top of whatever is open now.
void call_stack_reopen(const struct call *calls, uint32_t count, uint64_t start_ticks);

// The same for all of `top`, a stack from before a fork.
void call_stack_inherit(const struct frame *top, uint64_t start_ticks);

#endif
