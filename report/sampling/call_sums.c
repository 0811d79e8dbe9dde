// Keeps cProfile's accounting: time counts once for a function, and once for an edge, however often
// recursion has put it on the stack.
#include "report/sampling/call_sums.h"

#include "report/model/nesting.h"

struct self_time {
    uint64_t work_ns, blocked_ns, preempted_ns;
};

struct edge_sum {
    uint32_t caller, callee;
    struct self_time self;
    uint64_t cumtime_ns, primitive_ns;
    uint64_t last_chain;  // the number of the last one that had it
};

struct path_sum {
    uint32_t parent, function;
    uint64_t tottime_ns;
};

// An array whose elements begin with a pair of numbers, by which they are found.
struct pair_table {
    GArray *items;
    GHashTable *places;  // counted from 1
};

struct edge_sums {
    struct pair_table table;
    uint64_t chains;
};

struct path_sums {
    struct pair_table table;
};

static struct pair_table table_new(size_t item_size) {
    return (struct pair_table){g_array_new(FALSE, TRUE, item_size), g_hash_table_new(NULL, NULL)};
}

static void table_clear(struct pair_table *table) {
    g_array_unref(table->items);
    g_hash_table_unref(table->places);
}

// The place of the pair, counted from 1. 0 if it is missing and may not be added.
static uint32_t table_find(struct pair_table *table, uint32_t first, uint32_t second, bool adds) {
    uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(table->places, pair_key(first, second)));
    if (place || !adds) return place;
    GArray *items = g_array_set_size(table->items, table->items->len + 1);
    const uint32_t pair[] = {first, second};
    memcpy(items->data + (size_t)(items->len - 1) * g_array_get_element_size(items), pair,
           sizeof pair);
    g_hash_table_insert(table->places, pair_key(first, second), GUINT_TO_POINTER(items->len));
    return items->len;
}

struct edge_sums *edge_sums_new(void) {
    struct edge_sums sums = {.table = table_new(sizeof(struct edge_sum))};
    return g_memdup2(&sums, sizeof sums);
}

void edge_sums_free(struct edge_sums *sums) {
    table_clear(&sums->table);
    g_free(sums);
}

static uint64_t *part_for(struct self_time *self, enum activity activity) {
    if (activity == ACTIVITY_BLOCKED) return &self->blocked_ns;
    return activity == ACTIVITY_PREEMPTED ? &self->preempted_ns : &self->work_ns;
}

void edge_sums_add(struct edge_sums *sums, const struct timed_chain *chain) {
    sums->chains++;
    for (uint32_t i = 0; i < chain->length; i++) {
        uint32_t caller = i ? chain->functions[i - 1] : NO_FUNCTION;
        uint32_t place = table_find(&sums->table, caller, chain->functions[i], true);
        struct edge_sum *sum = &g_array_index(sums->table.items, struct edge_sum, place - 1);
        if (sum->last_chain != sums->chains) sum->cumtime_ns += chain->spent_ns;
        sum->last_chain = sums->chains;
        if (chain->is_outermost[i]) sum->primitive_ns += chain->spent_ns;
        if (i + 1 == chain->length) *part_for(&sum->self, chain->activity) += chain->spent_ns;
    }
}

#define UNMEASURED(id, member, ...) edge.member = NOT_MEASURED;

void edge_sums_list(const struct edge_sums *sums, GArray *edges) {
    for (guint i = 0; i < sums->table.items->len; i++) {
        const struct edge_sum *sum = &g_array_index(sums->table.items, struct edge_sum, i);
        struct edge edge = {
            .caller = sum->caller,
            .callee = sum->callee,
            .ncalls = NOT_MEASURED,
            .ccalls = NOT_MEASURED,
            .primitive_calls = NOT_MEASURED,
            .overhead_ns = NOT_MEASURED,
            .tottime_ns = sum->self.work_ns + sum->self.blocked_ns + sum->self.preempted_ns,
            .cumtime_ns = sum->cumtime_ns,
            .primitive_ns = sum->primitive_ns,
        };
        EACH_ADDED_MEASURE(UNMEASURED)
        edge.worktime_ns = sum->self.work_ns;
        edge.blocked_ns = sum->self.blocked_ns;
        edge.preempted_ns = sum->self.preempted_ns;
        g_array_append_val(edges, edge);
    }
}

struct path_sums *path_sums_new(void) {
    struct path_sums sums = {table_new(sizeof(struct path_sum))};
    return g_memdup2(&sums, sizeof sums);
}

void path_sums_free(struct path_sums *sums) {
    table_clear(&sums->table);
    g_free(sums);
}

void path_sums_add(struct path_sums *sums, const struct timed_chain *chain, uint32_t *budget) {
    GArray *items = sums->table.items;
    uint32_t node = NO_PARENT;
    for (uint32_t i = 0; i < chain->length; i++) {
        guint before = items->len;
        uint32_t place = table_find(&sums->table, node, chain->functions[i], *budget > 0);
        *budget -= items->len - before;
        node = (place ? place : table_find(&sums->table, node, NO_FUNCTION, true)) - 1;
        if (!place) break;
    }
    g_array_index(items, struct path_sum, node).tottime_ns += chain->spent_ns;
}

void path_sums_list(const struct path_sums *sums, GArray *paths) {
    for (guint i = 0; i < sums->table.items->len; i++) {
        const struct path_sum *sum = &g_array_index(sums->table.items, struct path_sum, i);
        struct path path = {.parent = sum->parent,
                            .function = sum->function,
                            .ncalls = NOT_MEASURED,
                            .tottime_ns = sum->tottime_ns};
        g_array_append_val(paths, path);
    }
}
