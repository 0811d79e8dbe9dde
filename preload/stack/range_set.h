// A set of address ranges that do not overlap. The caller owns the nodes and does the locking.
#ifndef CALLPROF_RANGE_SET_H
#define CALLPROF_RANGE_SET_H

#include <stdint.h>

struct range_node {
    uintptr_t start, end;
    struct range_node *below, *above;
};

// Any range that overlaps [start, end), or NULL.
struct range_node *range_set_find(struct range_node *root, uintptr_t start, uintptr_t end);
void range_set_insert(struct range_node **root, struct range_node *node);
void range_set_remove(struct range_node **root, const struct range_node *node);

#endif
