// Turns a thread's call-path nodes into the model's paths, and fits their totals to its edges'.
#include "report/record/tallies.h"

// GLib hashes only the lower half of a pointer.
#define HASH_SPREAD 0x9e3779b1U

struct node_facts {
    uint32_t parent;
    uint32_t path;  // its index in the result
    uint64_t self_ticks;
    bool used;  // it or a descendant has calls or time
};

// What a function's edges hold that no path has been given yet.
struct allowance {
    uint64_t ncalls, tottime_ns;
    struct path *last_path;
};

static uint32_t parent_index(struct record_file *file, const struct record_path *node,
                             uint32_t index) {
    const struct record_path *parent = record_file_at(file, node->parent, sizeof *parent);
    uint32_t found = parent ? parent->index : index;
    if (found < index) return found;
    file->damaged = true;
    return 0;
}

static bool has_unkept_calls(const struct record_path *node) {
    return node->beyond.calls || node->deeper.calls || node->beyond.total_ticks;
}

static struct node_facts *gather_facts(const GArray *nodes, struct record_file *file) {
    struct node_facts *facts = g_new0(struct node_facts, nodes->len);
    for (guint i = nodes->len - 1; i > 0; i--) {
        const struct record_path *node = &g_array_index(nodes, struct record_path, i);
        facts[i].parent = parent_index(file, node, i);
        struct node_facts *parent = &facts[facts[i].parent];
        facts[i].self_ticks += node->own.total_ticks - node->beyond.total_ticks;
        facts[i].used |= node->own.calls || node->own.total_ticks || has_unkept_calls(node);
        parent->self_ticks -= node->own.total_ticks;
        parent->used |= facts[i].used;
    }
    return facts;
}

static void append_path(GArray *paths, uint32_t parent, uint32_t function, uint64_t ncalls,
                        uint64_t tottime_ns) {
    struct path path = {
        .parent = parent, .function = function, .ncalls = ncalls, .tottime_ns = tottime_ns};
    g_array_append_val(paths, path);
}

// Nodes that the record keeps apart can be one path, as when two entrances are not from regions.
// `known` leads from a parent and a function to their path's index.
static uint32_t add_to_path(GArray *paths, GHashTable *known, uint32_t parent, uint32_t function,
                            uint64_t ncalls, uint64_t tottime_ns) {
    void *key =
        GSIZE_TO_POINTER((uint64_t)(parent * HASH_SPREAD + function) | (uint64_t)parent << 32);
    void *index = NULL;
    if (!g_hash_table_lookup_extended(known, key, NULL, &index)) {
        index = GUINT_TO_POINTER(paths->len);
        g_hash_table_insert(known, key, index);
        append_path(paths, parent, function, 0, 0);
    }
    struct path *path = &g_array_index(paths, struct path, GPOINTER_TO_UINT(index));
    path->ncalls += ncalls;
    path->tottime_ns += tottime_ns;
    return GPOINTER_TO_UINT(index);
}

static void append_nodes(const GArray *nodes, struct record_file *file, struct catalog *catalog,
                         const struct timebase *timebase, GArray *paths) {
    g_autofree struct node_facts *facts = gather_facts(nodes, file);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    facts[0].path = NO_PARENT;
    for (guint i = 0; i < nodes->len; i++) {
        const struct record_path *node = &g_array_index(nodes, struct record_path, i);
        if (i > 0 && !facts[i].used) continue;
        if (i > 0) {
            uint32_t parent = facts[facts[i].parent].path;
            uint32_t region = catalog_region(catalog, node->function);
            if (region != NO_FUNCTION) parent = add_to_path(paths, known, parent, region, 0, 0);
            facts[i].path =
                add_to_path(paths, known, parent, catalog_function(catalog, node->function),
                            node->own.calls, timebase_ns(timebase, facts[i].self_ticks));
        }
        if (has_unkept_calls(node)) {
            add_to_path(paths, known, facts[i].path, NO_FUNCTION,
                        node->beyond.calls + node->deeper.calls,
                        timebase_ns(timebase, node->beyond.total_ticks));
        }
    }
}

static struct allowance *allowance_of(GHashTable *allowances, uint32_t function) {
    struct allowance *found = g_hash_table_lookup(allowances, GUINT_TO_POINTER(function));
    if (found) return found;
    found = g_new0(struct allowance, 1);
    g_hash_table_insert(allowances, GUINT_TO_POINTER(function), found);
    return found;
}

static void draw_on(struct allowance *allowance, struct path *path) {
    path->ncalls = MIN(path->ncalls, allowance->ncalls);
    path->tottime_ns = MIN(path->tottime_ns, allowance->tottime_ns);
    allowance->ncalls -= path->ncalls;
    allowance->tottime_ns -= path->tottime_ns;
    allowance->last_path = path;
}

static void spend_rest(struct allowance *allowance) {
    allowance->last_path->ncalls += allowance->ncalls;
    allowance->last_path->tottime_ns += allowance->tottime_ns;
}

// Each function's paths get no more than its edges hold. What is left over belongs to the nodes for
// other calls if there are any, and otherwise to the function's last path.
static void fit_to_edges(GArray *paths, guint first, const GArray *edges) {
    g_autoptr(GHashTable) allowances = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        allowance_of(allowances, edge->callee)->ncalls += edge->ncalls;
        allowance_of(allowances, edge->callee)->tottime_ns += edge->tottime_ns;
    }
    bool truncated = false;
    for (guint i = first; i < paths->len; i++) {
        struct path *path = &g_array_index(paths, struct path, i);
        truncated |= path->function == NO_FUNCTION;
        if (path->function != NO_FUNCTION) draw_on(allowance_of(allowances, path->function), path);
    }

    struct allowance unkept = {0};
    GHashTableIter iterator;
    struct allowance *rest = NULL;
    g_hash_table_iter_init(&iterator, allowances);
    while (g_hash_table_iter_next(&iterator, NULL, (void **)&rest)) {
        if (rest->last_path && !truncated) {
            spend_rest(rest);
        } else {
            unkept.ncalls += rest->ncalls;
            unkept.tottime_ns += rest->tottime_ns;
        }
    }
    for (guint i = first; i < paths->len; i++) {
        struct path *path = &g_array_index(paths, struct path, i);
        if (path->function == NO_FUNCTION) draw_on(&unkept, path);
    }
    if (unkept.last_path) {
        spend_rest(&unkept);
    } else if (unkept.ncalls || unkept.tottime_ns) {
        append_path(paths, NO_PARENT, NO_FUNCTION, unkept.ncalls, unkept.tottime_ns);
    }
}

static uint64_t count_changed(const GArray *paths, guint first, const GArray *before,
                              uint64_t rounding_ns) {
    uint64_t changed = 0;
    for (guint i = 0; first + i < paths->len; i++) {
        struct path now = g_array_index(paths, struct path, first + i);
        struct path was =
            i < before->len ? g_array_index(before, struct path, i) : (struct path){0};
        uint64_t moved_ns =
            MAX(now.tottime_ns, was.tottime_ns) - MIN(now.tottime_ns, was.tottime_ns);
        changed += now.ncalls != was.ncalls || moved_ns > rounding_ns;
    }
    return changed;
}

void tallies_to_paths(const GArray *nodes, const GArray *edges, struct record_file *file,
                      struct catalog *catalog, const struct timebase *timebase, GArray *paths,
                      uint64_t *evened_out) {
    guint first = paths->len;
    if (nodes->len) append_nodes(nodes, file, catalog, timebase, paths);
    g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(struct path));
    if (paths->len > first)
        g_array_append_vals(before, &g_array_index(paths, struct path, first), paths->len - first);
    fit_to_edges(paths, first, edges);
    *evened_out += count_changed(paths, first, before, before->len + edges->len);
}
