// The link that each place led to last time. Leaving the caller out of the key lets the look-up
// start before the stack has been read, and the place nearly always implies the caller.
#ifndef CALLPROF_LINK_CACHE_H
#define CALLPROF_LINK_CACHE_H

#include "preload/system/hash_table.h"

struct link;

// The slots' address, with the shift that makes a hash into an index in its low six bits. A size
// kept with the slots would put one more load between a hook and its link.
struct link_cache {
    char *slots_and_shift;
};

enum { LINK_CACHE_SHIFT_MASK = 63 };

extern struct link *link_cache_no_slots[8] __attribute__((visibility("hidden")));
#define LINK_CACHE_EMPTY \
    { (char *)link_cache_no_slots + LINK_CACHE_SHIFT_MASK }

static ALWAYS_INLINE struct link **link_cache_slot(const struct link_cache *cache, uintptr_t pc,
                                                   uintptr_t call_site) {
    uintptr_t word = (uintptr_t)LOAD(cache->slots_and_shift);
    struct link **slots = (struct link **)(word & ~(uintptr_t)LINK_CACHE_SHIFT_MASK);
    return &slots[(pc * 2 + call_site) * HASH_MULTIPLIER >> (word & LINK_CACHE_SHIFT_MASK)];
}

// Replaces a cache of another size with an empty one. `slot_count` is a power of two. False when
// memory ran out. Call it inside a guard.
bool link_cache_resize(struct link_cache *cache, size_t slot_count);

#endif
