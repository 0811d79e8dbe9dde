// The kept frame that each place led to last time, for the fast path to find in one step. Its hash
// is a bare sum. That is too weak for the table itself, but here a clash costs only a search.
#ifndef CALLPROF_FRAME_CACHE_H
#define CALLPROF_FRAME_CACHE_H

#include "preload/tables/frame.h"

// An unused slot holds a frame that matches no call, which spares the fast path a test.
struct frame_cache {
    uint32_t mask;
    struct frame *slots[];
};

extern struct frame_cache frame_cache_empty __attribute__((visibility("hidden")));

static ALWAYS_INLINE struct frame **frame_cache_slot(struct frame_cache *cache, uint64_t place,
                                                     const struct hook_call *call) {
    return &cache->slots[(uint32_t)(place + call->pc + call->return_address * 2) & cache->mask];
}

// Replaces a cache of another size with an empty one. False when memory ran out. Call it inside a
// guard.
bool frame_cache_resize(struct frame_cache **cache, uint32_t mask);

#endif
