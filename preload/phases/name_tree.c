// Finds and adds the nodes of a tree by parent and name.
#include "preload/phases/name_tree.h"

#include <string.h>

#include "preload/system/memory.h"

static uint32_t hash_child(const struct outline *parent, struct name name) {
    uint64_t hash = (uintptr_t)parent;
    for (size_t i = 0; i < name.length; i++) hash = hash * 131 + (unsigned char)name.bytes[i];
    return hash_word(hash);
}

static uint32_t hash_node(const void *entry) {
    const struct outline *node = entry;
    return hash_child(node->parent, name_of(node));
}

static bool has_name(const struct outline *node, struct name name) {
    size_t same = 0;
    while (same < name.length && node->name[same] == name.bytes[same]) same++;
    return same == name.length && !node->name[same];
}

struct name name_of(const struct outline *node) {
    return (struct name){node->name, strlen(node->name)};
}

struct outline *name_tree_find(const struct hash_table *index, const struct outline *parent,
                               struct name name) {
    struct outline *node;
    HASH_TABLE_SEARCH(node, index, hash_child(parent, name)) {
        if (node->parent == parent && has_name(node, name)) return node;
    }
    return NULL;
}

void *name_tree_prepare(struct hash_table **index, size_t size, struct name name) {
    if (!hash_table_reserve(index, hash_node)) return NULL;
    struct outline *node = memory_allocate(size + name.length + 1);
    if (node) node->name = memcpy((char *)node + size, name.bytes, name.length);
    return node;
}

void name_tree_add(struct hash_table *index, struct outline *parent, struct outline *node) {
    outline_append(parent, node);
    hash_table_insert(index, hash_node(node), node);
}
