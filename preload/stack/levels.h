// What a thread has for each depth of its stack: a spare frame, and the frame last seen there, from
// which recursion is told. The fast path touches neither.
#ifndef CALLPROF_LEVELS_H
#define CALLPROF_LEVELS_H

#include "preload/tables/thread.h"

struct level {
    struct frame *spare;  // NULL until it is needed
    struct frame *seen;
};

// It is replaced by a larger one as the stack grows. The old one stays safe to use.
struct levels {
    uint32_t count;
    struct level at[];
};

extern struct levels no_levels __attribute__((visibility("hidden")));

static ALWAYS_INLINE struct frame *levels_spare(const struct levels *levels, uint32_t depth) {
    return depth < levels->count ? LOAD(levels->at[depth].spare) : NULL;
}

// Catches up with the calls opened since the last time, which is one step for each at most. A
// handler that comes in between does the whole of it itself, to the same effect.
static ALWAYS_INLINE void levels_follow(struct levels *levels, struct frame *top) {
    struct frame *frame = top;
    uint32_t followed = LOAD(thread.followed_depth);
    while (frame->depth && (frame->depth > followed || levels->at[frame->depth].seen != frame)) {
        frame = frame->caller;
    }
    STORE(thread.followed_depth, followed = frame->depth);
    SIGNAL_FENCE();
    for (frame = top; frame->depth > followed; frame = frame->caller) {
        struct record_thread_edge *edge = frame->link->edge;
        levels->at[frame->depth].seen = frame;
        if (frame->tally != &edge->tallies[RECORD_EDGE_RECURSIVE]) edge->outermost = frame->depth;
        if (frame->tally == edge->tallies) frame->link->callee->outermost = frame->depth;
    }
    SIGNAL_FENCE();
    STORE(thread.followed_depth, top->depth);
}

// The kind of a call through `link` from `top`, whose depth `levels` must reach.
//
// A call is recursive when the depth at which its callee last became outermost still holds that
// callee. Unlike a count of open calls, this cannot be left stale by a handler that never returns.
static ALWAYS_INLINE enum record_recursion levels_recursion(struct levels *levels,
                                                            struct frame *top,
                                                            const struct link *link) {
    levels_follow(levels, top);
    struct record_thread_edge *edge = link->edge;
    uint32_t depth = LOAD(link->callee->outermost);
    if (!depth || depth > top->depth || levels->at[depth].seen->link->callee != link->callee) {
        return RECORD_PRIMITIVE;
    }
    depth = LOAD(edge->outermost);
    bool edge_is_open = depth && depth <= top->depth && levels->at[depth].seen->link->edge == edge;
    return edge_is_open ? RECORD_EDGE_RECURSIVE : RECORD_CALLEE_RECURSIVE;
}

// The rest is for use inside a guard.

// Makes each open spare frame the one seen at its depth. Returns the lowest of those depths.
uint32_t levels_follow_spares(void);

// Makes the thread's levels reach `depth`. False when memory ran out, as is the next.
bool levels_reserve(uint32_t depth);

// Gives that depth its spare frame.
bool levels_add_spare(uint32_t depth);

#endif
