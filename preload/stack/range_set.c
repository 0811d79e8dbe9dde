// A set of address ranges, as a treap: it needs no recursion, and stays shallow although stacks are
// allocated in address order.
#include "preload/stack/range_set.h"

#include "preload/system/hash_table.h"

static uint32_t priority(const struct range_node *node) {
    return hash_word(hash_word(node->start) ^ node->start);
}

struct range_node *range_set_find(struct range_node *root, uintptr_t start, uintptr_t end) {
    while (root && (end <= root->start || start >= root->end)) {
        root = end <= root->start ? root->below : root->above;
    }
    return root;
}

static struct range_node **step_towards(struct range_node *from, const struct range_node *node) {
    return node->start < from->start ? &from->below : &from->above;
}

void range_set_insert(struct range_node **root, struct range_node *node) {
    while (*root && priority(*root) > priority(node)) root = step_towards(*root, node);
    struct range_node **below = &node->below;
    struct range_node **above = &node->above;
    for (struct range_node *rest = *root; rest; rest = *step_towards(rest, node)) {
        if (node->start < rest->start) {
            *above = rest;
            above = &rest->below;
        } else {
            *below = rest;
            below = &rest->above;
        }
    }
    *below = *above = NULL;
    *root = node;
}

void range_set_remove(struct range_node **root, const struct range_node *node) {
    while (*root != node) root = step_towards(*root, node);
    struct range_node *below = node->below;
    struct range_node *above = node->above;
    while (below && above) {
        if (priority(below) > priority(above)) {
            *root = below;
            root = &below->above;
            below = below->above;
        } else {
            *root = above;
            root = &above->below;
            above = above->below;
        }
    }
    *root = below ? below : above;
}
