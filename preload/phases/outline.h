// A tree of named durations in order of arrival, which can be walked with no stack.
#ifndef CALLPROF_OUTLINE_H
#define CALLPROF_OUTLINE_H

#include <stddef.h>

#include "preload/shared/processor.h"

// The first member of whatever it links, so that a pointer to one is a pointer to the other.
struct outline {
    struct outline *parent, *first_child, *last_child, *next_sibling;
    const char *name;
};

// The node is whole before it is linked in, as another thread may fork at any moment.
static inline void outline_append(struct outline *parent, struct outline *child) {
    child->parent = parent;
    PUBLISH(*(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child),
            child);
    parent->last_child = child;
}

// The next node in reading order, or NULL. `finished`, unless NULL, receives how many ancestors
// other than the root `node` was the last descendant of.
static inline struct outline *outline_next(const struct outline *node, size_t *finished) {
    size_t depths = 0;
    struct outline *next = node->first_child;
    while (!next && node->parent) {
        next = node->next_sibling;
        node = node->parent;
        depths += !next && node->parent;
    }
    if (finished) *finished = depths;
    return next;
}

#endif
