// Finds the nodes of a call tree that are not recursive.
#ifndef CALLPROF_NESTING_H
#define CALLPROF_NESTING_H

#include "report/model/profile.h"

// A different key for each pair, mixed so that it can be hashed as a pointer.
static inline void *pair_key(uint32_t first, uint32_t second) {
    uint64_t key = ((uint64_t)first << 32 | second) * UINT64_C(0x9e3779b97f4a7c15);
    return GSIZE_TO_POINTER(key ^ key >> 32);
}

// A new array that says of each node whether none of its ancestors has its key. A parent is
// NO_PARENT, or the index of an earlier node.
bool *nesting_outermost(const uint32_t *parents, void *const *keys, guint count);

#endif
