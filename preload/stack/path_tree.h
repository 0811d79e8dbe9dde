// Each thread's tree of call paths. Paths can outnumber functions a thousandfold, so the tree has a
// budget, and a call with no node of its own is tallied as `beyond` its nearest ancestor's.
#ifndef CALLPROF_PATH_TREE_H
#define CALLPROF_PATH_TREE_H

#include "preload/tables/thread.h"

static ALWAYS_INLINE struct record_path *path_node(const struct record_path_tally *tally) {
    return (struct record_path *)((uintptr_t)tally & ~(sizeof(struct record_path) - 1));
}

static ALWAYS_INLINE bool path_is_own(const struct record_path_tally *tally) {
    return tally == &path_node(tally)->own;
}

static ALWAYS_INLINE uint32_t path_hash(const struct record_path *parent, uint32_t function) {
    return hash_pair((uintptr_t)parent, function);
}

// The tally for a call through `link` from a frame whose tally is `caller`. NULL when a node should
// be considered, which is for path_resolve to do.
static ALWAYS_INLINE struct record_path_tally *path_find(struct link *link,
                                                         struct record_path_tally *caller) {
    struct record_path *parent = path_node(caller);
    if (!path_is_own(caller)) return --thread.calls_until_path_retry >= 0 ? &parent->deeper : NULL;
    struct record_path *node = LOAD(link->path);
    if (node->parent == parent) return &node->own;
    const struct hash_table *table = LOAD(thread.paths);
    HASH_TABLE_SEARCH(node, table, path_hash(parent, link->function_id)) {
        if (node->parent == parent && node->function == link->function_id) {
            STORE(link->path, node);
            return &node->own;
        }
    }
    return --thread.calls_until_path_retry >= 0 ? &parent->beyond : NULL;
}

// Like path_find for a call from the top frame, but adds nodes as the budget allows and never
// fails. Call it inside a guard, with the depths reserved.
struct record_path_tally *path_resolve(struct link *link);

// Gives a new thread's record its root. NULL when memory ran out.
struct record_path *paths_add_root(struct record_thread *owner);

void paths_forget(void);

#endif
