// Sizes the cache of links.
#include "preload/tables/link_cache.h"

#include "preload/system/memory.h"

_Alignas(LINK_CACHE_SHIFT_MASK + 1) struct link *link_cache_no_slots[8];

bool link_cache_resize(struct link_cache *cache, size_t slot_count) {
    uintptr_t shift = __builtin_clzl(slot_count - 1);
    if (((uintptr_t)cache->slots_and_shift & LINK_CACHE_SHIFT_MASK) == shift) return true;
    char *slots = memory_allocate(slot_count * sizeof(void *));
    if (slots) cache->slots_and_shift = slots + shift;
    return slots != NULL;
}
