// Works out each path's kind of recursion twice, with clones apart and as one, and moves tallies.
#include "report/record/clone_recursion.h"

#include "report/model/nesting.h"
#include "report/model/shares.h"

enum { KINDS = RECORD_RECURSION_KINDS };

// One edge's paths, by the kind that the hooks saw and then by the true kind.
struct evidence {
    uint64_t calls[KINDS][KINDS], ticks[KINDS][KINDS];
};

struct clone_recursion {
    struct catalog *catalog;
    struct record_file *file;
    GArray *originals;    // see catalog_originals
    GHashTable *by_edge;  // the pair_key of a caller and a callee to all threads' struct evidence
};

static GHashTable *evidence_table_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

struct clone_recursion *clone_recursion_new(struct catalog *catalog, struct record_file *file) {
    GArray *originals = catalog_originals(catalog);
    if (!originals) return NULL;
    struct clone_recursion recursion = {catalog, file, originals, evidence_table_new()};
    return g_memdup2(&recursion, sizeof recursion);
}

void clone_recursion_free(struct clone_recursion *recursion) {
    g_array_unref(recursion->originals);
    g_hash_table_unref(recursion->by_edge);
    g_free(recursion);
}

static uint32_t original_of(const GArray *originals, uint32_t number) {
    return originals && number < originals->len ? g_array_index(originals, uint32_t, number)
                                                : number;
}

// The first node is the root, which stands for no function.
static uint32_t function_at(const GArray *nodes, uint32_t index) {
    if (index == 0 || index == NO_PARENT) return 0;
    return g_array_index(nodes, struct record_path, index).function;
}

// A parent that makes no sense is left for the reader of paths to report.
static uint32_t *find_parents(const GArray *nodes, struct record_file *file) {
    uint32_t *parents = g_new0(uint32_t, nodes->len);
    for (guint i = 0; i < nodes->len; i++) {
        const struct record_path *address = g_array_index(nodes, struct record_path, i).parent;
        const struct record_path *parent = i ? record_file_at(file, address, sizeof *parent) : NULL;
        uint32_t index = parent ? parent->index : i;
        parents[i] = index < i ? index : NO_PARENT;
    }
    return parents;
}

// Each node's enum record_recursion. With no `originals`, it is as the hooks saw it.
static uint8_t *find_kinds(const GArray *nodes, const uint32_t *parents, const GArray *originals) {
    g_autofree void **functions = g_new0(void *, nodes->len);
    g_autofree void **edges = g_new0(void *, nodes->len);
    for (guint i = 0; i < nodes->len; i++) {
        uint32_t callee = original_of(originals, function_at(nodes, i));
        functions[i] = pair_key(0, callee);
        edges[i] = pair_key(original_of(originals, function_at(nodes, parents[i])), callee);
    }
    g_autofree bool *opens_function = nesting_outermost(parents, functions, nodes->len);
    g_autofree bool *opens_edge = nesting_outermost(parents, edges, nodes->len);
    uint8_t *kinds = g_new0(uint8_t, nodes->len);
    for (guint i = 0; i < nodes->len; i++) {
        if (opens_function[i]) continue;
        kinds[i] = opens_edge[i] ? RECORD_CALLEE_RECURSIVE : RECORD_EDGE_RECURSIVE;
    }
    return kinds;
}

static void add_evidence(GHashTable *by_edge, void *key, int seen, int truth,
                         struct record_path_tally tally) {
    struct evidence *evidence = g_hash_table_lookup(by_edge, key);
    if (!evidence) {
        evidence = g_new0(struct evidence, 1);
        g_hash_table_insert(by_edge, key, evidence);
    }
    evidence->calls[seen][truth] += tally.calls;
    evidence->ticks[seen][truth] += tally.total_ticks;
}

// Returns the thread's own evidence, which is added to that of all threads too.
static GHashTable *examine(struct clone_recursion *recursion, const GArray *nodes) {
    g_autofree uint32_t *parents = find_parents(nodes, recursion->file);
    g_autofree uint8_t *seen = find_kinds(nodes, parents, NULL);
    g_autofree uint8_t *truth = find_kinds(nodes, parents, recursion->originals);
    GHashTable *by_edge = evidence_table_new();
    for (guint i = 1; i < nodes->len; i++) {
        struct record_path_tally tally = g_array_index(nodes, struct record_path, i).own;
        void *key = pair_key(function_at(nodes, parents[i]), function_at(nodes, i));
        add_evidence(by_edge, key, seen[i], truth[i], tally);
        add_evidence(recursion->by_edge, key, seen[i], truth[i], tally);
    }
    return by_edge;
}

// Deals the amount of the kind `from` among the kinds, as `weights` has it. Self time is summed
// over all kinds, so moving the total ticks alone leaves it as it is.
static void deal(uint64_t *const amounts[KINDS], int from, const uint64_t weights[KINDS]) {
    struct dealer dealer = {.amount = *amounts[from]};
    for (int kind = from; kind < KINDS; kind++) dealer.weight += weights[kind];
    for (int kind = from + 1; kind < KINDS; kind++) {
        uint64_t part = measured_or_zero(dealer_take(&dealer, weights[kind]));
        *amounts[from] -= part;
        *amounts[kind] += part;
    }
}

static void correct(const struct clone_recursion *recursion, GHashTable *by_edge,
                    struct record_thread_edge *row) {
    struct record_edge ends = catalog_record_edge(recursion->catalog, row->edge);
    const struct evidence *evidence =
        g_hash_table_lookup(by_edge, pair_key(ends.caller, ends.callee));
    uint64_t *calls[KINDS], *ticks[KINDS];
    for (int kind = 0; kind < KINDS; kind++) {
        calls[kind] = &row->tallies[kind].calls;
        ticks[kind] = &row->tallies[kind].total_ticks;
    }
    // The later kind goes first, so that nothing is moved twice.
    for (int from = RECORD_CALLEE_RECURSIVE; evidence && from >= RECORD_PRIMITIVE; from--) {
        deal(calls, from, evidence->calls[from]);
        deal(ticks, from, evidence->ticks[from]);
    }
    // It takes no path to know that a call from another clone is recursive.
    const GArray *originals = recursion->originals;
    if (ends.caller != ends.callee &&
        original_of(originals, ends.caller) == original_of(originals, ends.callee)) {
        static const uint64_t all[KINDS] = {[RECORD_CALLEE_RECURSIVE] = 1};
        deal(calls, RECORD_PRIMITIVE, all);
        deal(ticks, RECORD_PRIMITIVE, all);
    }
}

GArray *clone_recursion_of_thread(struct clone_recursion *recursion,
                                  const struct snapshot *snapshot) {
    if (!recursion) return g_array_ref(snapshot->edges);
    g_autoptr(GHashTable) by_edge = examine(recursion, snapshot->paths);
    GArray *rows = g_array_copy(snapshot->edges);
    for (guint i = 0; i < rows->len; i++) {
        correct(recursion, by_edge, &g_array_index(rows, struct record_thread_edge, i));
    }
    return rows;
}

void clone_recursion_of_section(const struct clone_recursion *recursion, GArray *rows) {
    for (guint i = 0; recursion && i < rows->len; i++) {
        correct(recursion, recursion->by_edge, &g_array_index(rows, struct record_thread_edge, i));
    }
}
