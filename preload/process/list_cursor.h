// Goes through one of the record's lists a little at a time, while the list grows.
#ifndef CALLPROF_LIST_CURSOR_H
#define CALLPROF_LIST_CURSOR_H

#include <stddef.h>

#include "preload/shared/processor.h"
#include "preload/shared/record_layout.h"

// All 0 at the start.
struct list_cursor {
    const struct record_block *block;
    uint32_t place;  // in the block
};

static inline uint32_t list_cursor_left(const struct list_cursor *cursor,
                                        const struct record_list *list) {
    uint32_t count = 0;
    const struct record_block *block = cursor->block ? cursor->block : ACQUIRE(list->first);
    while (block) {
        // In this order, so that a block which has a successor is seen to be full.
        const struct record_block *next = ACQUIRE(block->next);
        count += ACQUIRE(block->count);
        block = next;
    }
    return count - cursor->place;
}

// Only when an item is left.
static inline const void *list_cursor_next(struct list_cursor *cursor,
                                           const struct record_list *list, size_t item_size) {
    if (!cursor->block || cursor->place == cursor->block->capacity) {
        cursor->block = cursor->block ? ACQUIRE(cursor->block->next) : ACQUIRE(list->first);
        cursor->place = 0;
    }
    return (const char *)(cursor->block + 1) + cursor->place++ * item_size;
}

#endif
