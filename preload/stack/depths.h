// What a thread has for each depth of its stack: a spare frame, and the frame last seen there, from
// which recursion is told. The fast path touches neither.
#ifndef CALLPROF_DEPTHS_H
#define CALLPROF_DEPTHS_H

#include "preload/tables/thread.h"

struct depth_slot {
    struct frame *spare;  // NULL until it is needed
    struct frame *seen;
};

// It is replaced by a larger one as the stack grows. The old one stays safe to use.
struct depths {
    uint32_t count;
    struct depth_slot at[];
};

extern struct depths no_depths __attribute__((visibility("hidden")));

static ALWAYS_INLINE struct frame *depths_spare(const struct depths *depths, uint32_t depth) {
    return depth < depths->count ? LOAD(depths->at[depth].spare) : NULL;
}

// The fast path does not note the calls that it opens, so this catches up. It walks down to the
// first frame that is noted already, and notes those above it. A handler that comes in between does
// the whole of that itself, to the same effect.
static ALWAYS_INLINE void depths_follow(struct depths *depths, struct frame *top) {
    struct frame *frame = top;
    uint32_t followed = LOAD(thread.followed_depth);
    while (frame->depth && (frame->depth > followed || depths->at[frame->depth].seen != frame)) {
        frame = frame->caller;
    }
    followed = frame->depth;
    STORE(thread.followed_depth, followed);
    SIGNAL_FENCE();
    for (frame = top; frame->depth > followed; frame = frame->caller) {
        struct record_thread_edge *edge = frame->link->edge;
        depths->at[frame->depth].seen = frame;
        if (frame_recursion(frame) != RECORD_EDGE_RECURSIVE) edge->outermost = frame->depth;
        if (frame_recursion(frame) == RECORD_PRIMITIVE)
            frame->link->callee->outermost = frame->depth;
    }
    SIGNAL_FENCE();
    STORE(thread.followed_depth, top->depth);
}

// The kind of a call through `link` from `top`, whose depth `depths` must reach.
//
// A call is recursive when the depth at which its callee last became outermost still holds that
// callee. Unlike a count of open calls, this cannot be left stale by a handler that never returns.
static ALWAYS_INLINE enum record_recursion depths_recursion(struct depths *depths,
                                                            struct frame *top,
                                                            const struct link *link) {
    depths_follow(depths, top);
    struct record_thread_edge *edge = link->edge;
    uint32_t depth = LOAD(link->callee->outermost);
    if (!depth || depth > top->depth || depths->at[depth].seen->link->callee != link->callee) {
        return RECORD_PRIMITIVE;
    }
    depth = LOAD(edge->outermost);
    bool edge_is_open = depth && depth <= top->depth && depths->at[depth].seen->link->edge == edge;
    return edge_is_open ? RECORD_EDGE_RECURSIVE : RECORD_CALLEE_RECURSIVE;
}

// The rest is for use inside a guard.

// Makes each open spare frame the one seen at its depth. Returns the lowest of those depths.
uint32_t depths_follow_spares(void);

// Makes the thread's depths reach `depth`. False when memory ran out, as is the next.
bool depths_reserve(uint32_t depth);

// Gives that depth its spare frame.
bool depths_add_spare(uint32_t depth);

#endif
