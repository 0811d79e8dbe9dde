// Trees in which a name appears once under each parent, with look-up by content.
#ifndef CALLPROF_NAME_TREE_H
#define CALLPROF_NAME_TREE_H

#include "preload/phases/outline.h"
#include "preload/system/hash_table.h"

// Text that need not end in a NUL.
struct name {
    const char *bytes;
    size_t length;
};

// The child of `parent` with this name, or NULL. It needs no guard and no lock.
struct outline *name_tree_find(const struct hash_table *index, const struct outline *parent,
                               struct name name);

// A zeroed node of `size` bytes with a copy of the name, for which `index` now has room; or NULL.
// Call these two inside a guard, and under the lock if other threads add to the tree too.
void *name_tree_prepare(struct hash_table **index, size_t size, struct name name);
void name_tree_add(struct hash_table *index, struct outline *parent, struct outline *node);

struct name name_of(const struct outline *node);

#endif
