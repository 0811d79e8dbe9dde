// Sizes the cache of kept frames.
#include "preload/tables/frame_cache.h"

#include "preload/system/memory.h"

static struct frame blank_frame;
struct frame_cache frame_cache_empty = {.slots = {&blank_frame}};

bool frame_cache_resize(struct frame_cache **cache, uint32_t mask) {
    if ((*cache)->mask == mask) return true;
    size_t count = (size_t)mask + 1;
    struct frame_cache *resized = memory_allocate(sizeof *resized + count * sizeof(void *));
    if (!resized) return false;
    resized->mask = mask;
    for (size_t i = 0; i < count; i++) resized->slots[i] = &blank_frame;
    *cache = resized;
    return true;
}
