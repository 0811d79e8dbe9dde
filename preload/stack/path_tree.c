// Spends the budget of call paths. Each time a thread asks, its whole open path gets nodes.
#include "preload/stack/path_tree.h"

#include "preload/process/clock.h"
#include "preload/process/record.h"
#include "preload/stack/depths.h"
#include "preload/tables/budget.h"

// Formats that spell out each path would grow with the square of a deeper one.
enum { DEPTH_LIMIT = 1024 };

static struct budget budget = {.limit = 128 * 1024};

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
    if (!budget_allows(&budget, thread.paths->count) ||
        !hash_table_reserve(&thread.tables->paths, hash_of_node)) {
        return NULL;
    }
    thread.paths = thread.tables->paths;
    node = append_node(thread.record, parent, function);
    if (!node) return NULL;
    budget_spend(&budget, thread.paths->count);
    hash_table_insert(thread.paths, hash_of_node(node), node);
    return node;
}

static struct record_path_tally *tally_under(struct record_path_tally *caller, uint32_t function,
                                             uint32_t depth) {
    struct record_path *parent = path_node(caller);
    if (!path_is_own(caller)) return &parent->deeper;
    struct record_path *node = depth <= DEPTH_LIMIT ? find_or_add_node(parent, function) : NULL;
    return node ? &node->own : &parent->beyond;
}

// The time so far stays with the old tally: the frame's exit adds it to the new one all the same,
// so that one starts in debt.
static void move_frame(struct frame *frame, struct record_path_tally *tally, uint64_t now) {
    if (frame->path == tally) return;
    uint64_t so_far = now - frame->record->start_ticks;
    frame->path->total_ticks += so_far;
    tally->total_ticks -= so_far;
    frame->path = frame->record->path = tally;
}

// Only a spare frame can lack a node.
static void keep_open_path(void) {
    if (path_is_own(thread.top->path)) return;
    uint64_t now = clock_ticks(thread.record);
    for (uint32_t depth = depths_follow_spares(); depth <= thread_depth(); depth++) {
        struct frame *frame = thread.depths->at[depth].seen;
        if (path_is_own(frame->path)) continue;
        move_frame(frame, tally_under(frame->caller->path, frame->link->function_id, depth), now);
    }
    thread_set_top(thread.top);  // an interrupted hook holds the old tallies
}

struct record_path_tally *path_resolve(struct link *link) {
    uint32_t depth = thread_depth();
    struct record_path_tally *tally = path_find(link, thread.top->path);
    if (tally) return tally;
    if (depth < DEPTH_LIMIT) keep_open_path();
    tally = tally_under(thread.top->path, link->function_id, depth + 1);
    int32_t interval = budget_retry_interval(&budget, thread.paths->count);
    thread.calls_until_path_retry =
        depth >= DEPTH_LIMIT && interval < DEPTH_LIMIT ? DEPTH_LIMIT : interval;
    return tally;
}

void paths_forget(void) {
    budget.used = 0;
}
