// Spends the budget of call paths.
//
// The first nodes go to whatever comes. If the rest did too, a program's start-up would leave none
// for its main work, so they are given by sampling: every so many unkept calls, the whole open path
// gets nodes. The interval doubles as the budget runs down, so a long run never quite exhausts it.
#include "preload/tables/paths.h"

#include "preload/process/clock.h"
#include "preload/process/record.h"

enum {
    FREE_NODES = 32 * 1024,
    NODE_LIMIT = 128 * 1024,
    THREAD_NODES = 128,  // what each thread gets however much the others took
    FIRST_INTERVAL = 16,
    NODES_PER_DOUBLING = 6 * 1024,
    // Formats that spell out each path would grow with the square of a deeper one.
    DEPTH_LIMIT = 1024,
};

struct record_path no_path = {.parent = &no_path};
static uint32_t nodes_used;

static uint32_t hash_of_node(const void *entry) {
    const struct record_path *node = entry;
    return path_hash(node->parent, node->function);
}

static struct record_path *append_node(struct record_thread *owner, struct record_path *parent,
                                       uint32_t function) {
    struct record_path *node = record_list_next(&owner->paths, sizeof *node);
    if (!node) return NULL;
    node->parent = parent;
    node->function = function;
    node->index = owner->paths.count;
    record_list_commit(&owner->paths);
    return node;
}

struct record_path *paths_add_root(struct record_thread *owner) {
    return append_node(owner, NULL, 0);
}

static struct record_path *find_or_add_node(struct record_path *parent, uint32_t function) {
    struct record_path *node;
    HASH_TABLE_SEARCH(node, thread.paths, path_hash(parent, function)) {
        if (node->parent == parent && node->function == function) return node;
    }
    bool within_budget = LOAD(nodes_used) < NODE_LIMIT || thread.paths->count < THREAD_NODES;
    if (!within_budget || !hash_table_reserve(&thread.tables->paths, hash_of_node)) return NULL;
    thread.paths = thread.tables->paths;
    node = append_node(thread.record, parent, function);
    if (!node) return NULL;
    hash_table_insert(thread.paths, hash_of_node(node), node);
    if (thread.paths->count > THREAD_NODES) COUNT(nodes_used);
    return node;
}

static struct record_path_tally *tally_under(struct record_path_tally *caller, uint32_t function,
                                             uint32_t depth) {
    struct record_path *parent = path_node(caller);
    if (caller != &parent->own) return &parent->deeper;
    struct record_path *node = depth <= DEPTH_LIMIT ? find_or_add_node(parent, function) : NULL;
    return node ? &node->own : &parent->beyond;
}

// The time so far stays with the old tally: the frame's exit adds it to the new one all the same,
// so that one starts in debt.
static void move_frame(struct record_frame *frame, struct record_path_tally *tally, uint64_t now) {
    if (frame->path == tally) return;
    uint64_t so_far = now - frame->start_ticks;
    frame->path->total_ticks += so_far;
    tally->total_ticks -= so_far;
    frame->path = tally;
}

static void keep_open_path(uint32_t depth) {
    struct record_frame *open = thread.open;
    uint32_t kept = depth;
    while (open[kept].path != &path_node(open[kept].path)->own) kept--;
    if (kept == depth) return;
    uint64_t now = clock_ticks(thread.record);
    for (uint32_t i = kept + 1; i <= depth; i++) {
        uint32_t function = thread.frames[i].link->function_id;
        move_frame(&open[i], tally_under(open[i - 1].path, function, i), now);
    }
    thread_set_depth(depth);  // an interrupted hook holds the old tallies, and must start again
}

static int32_t next_patience(uint32_t depth) {
    uint32_t used = LOAD(nodes_used);
    if (used >= NODE_LIMIT && thread.paths->count >= THREAD_NODES) return INT32_MAX;
    if (depth >= DEPTH_LIMIT) return DEPTH_LIMIT;
    if (used < FREE_NODES || thread.paths->count < THREAD_NODES) return 0;
    return FIRST_INTERVAL << (used - FREE_NODES) / NODES_PER_DOUBLING;
}

struct record_path_tally *path_resolve(struct link *link) {
    uint32_t depth = thread_depth();
    struct record_path_tally *tally = path_find(link, thread.open[depth].path);
    if (tally) return tally;
    if (depth < DEPTH_LIMIT) keep_open_path(depth);
    tally = tally_under(thread.open[depth].path, link->function_id, depth + 1);
    thread.path_patience = next_patience(depth);
    return tally;
}

void paths_forget(void) {
    nodes_used = 0;
}
