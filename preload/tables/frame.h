// A frame is an open call as the hooks see it. Each leads to its caller's, so the top one stands
// for the whole stack.
//
// Most frames are kept: made once for one kind of call in one context, with every question about it
// answered, and used again whenever that call recurs. Any other call fills in a spare frame.
#ifndef CALLPROF_FRAME_H
#define CALLPROF_FRAME_H

#include "preload/process/process.h"
#include "preload/shared/record_layout.h"
#include "preload/tables/links.h"

// What a frame is made from.
struct call {
    struct link *link;
    uintptr_t sp;       // when it called the entry hook
    uintptr_t address;  // the canonical frame address, which an inlined call shares with its host
};

struct frame {
    // The first cache line is all that most calls need under the sampled clock. A call has to match
    // these four, which are 0 in a spare frame, so that one never matches in the fast path.
    uint64_t key;  // see stack/kept_frames.h
    uintptr_t pc, return_address, function;
    uint64_t context;  // of its callees; 0 in a spare frame
    uintptr_t sp;
    struct frame *caller;
    struct record_frame *record;  // the part that readers see, and a forked child does not

    uintptr_t address;
    struct link *link;
    struct record_thread *owner;
    struct record_tally *tally;
    struct record_path_tally *path;
    uint32_t depth;  // never changes, so no mishap can close the chain of callers into a loop
    uint32_t generation;
    uint64_t place;          // of a kept frame: its caller's context plus `sp`
    uint64_t notable_ticks;  // a longer call has its length noted; see lengths/lengths.h
};

static inline bool frame_is_kept(const struct frame *frame) {
    return frame->context != 0;
}

static ALWAYS_INLINE struct call call_through(struct link *link, const struct hook_call *call) {
    return (struct call){link, call->sp, link_frame_address(link, call)};
}

static inline struct call frame_call(const struct frame *frame) {
    return (struct call){frame->link, frame->sp, frame->address};
}

static inline enum record_recursion frame_recursion(const struct frame *frame) {
    return frame->tally - frame->link->edge->tallies;
}

static ALWAYS_INLINE void frame_fill(struct frame *frame, struct call call,
                                     enum record_recursion recursion,
                                     struct record_path_tally *path) {
    struct record_thread_edge *edge = call.link->edge;
    frame->link = call.link;
    frame->notable_ticks =
        recursion == RECORD_PRIMITIVE ? call.link->callee->notable_ticks : process.short_call_ticks;
    frame->sp = call.sp;
    frame->address = call.address;
    frame->tally = &edge->tallies[recursion];
    frame->record->tally = record_tally_number(edge->edge, recursion);
    frame->path = frame->record->path = path;
}

// Puts it on `caller`, out of sight until it is made the top.
static ALWAYS_INLINE void frame_stack_on(struct frame *frame, struct frame *caller) {
    frame->record->caller = caller->record;
    SIGNAL_FENCE();
    frame->caller = caller;
}

// The same for a kept frame, which usually stands there already.
static ALWAYS_INLINE void frame_restack_on(struct frame *kept, struct frame *caller) {
    if (LIKELY(kept->caller == caller)) return;
    // Should a handler jump away from here, the next call will do it all again.
    kept->caller = NULL;
    SIGNAL_FENCE();
    frame_stack_on(kept, caller);
}

// An array of blank frames of `owner` for the array `entries`, one for each depth from `depth` on.
// NULL when memory ran out, as it has if `entries` is NULL. Call it inside a guard.
struct frame *frames_allocate(struct record_thread *owner, struct record_frame *entries,
                              uint32_t depth, uint32_t count);

#endif
