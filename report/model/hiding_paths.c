// Follows each call path to the nearest function that is shown.
//
// The paths only supply weights by which the edges are divided, so no rounding in them can change
// a function's row.
#include "report/model/hiding_paths.h"

#include "report/model/nesting.h"
#include "report/model/path_joining.h"
#include "report/model/shares.h"

// The calls of one edge that go to one edge between shown functions.
struct piece {
    uint32_t caller, callee;  // before hiding
    struct edge weights;      // with the caller and callee after hiding
    // Edges that are joined or parted by hiding are open at other times than before.
    uint64_t new_ccalls, new_cumtime_ns;
    uint64_t path_count;
};

static const struct path *path_at(const GArray *paths, guint index) {
    return &g_array_index(paths, struct path, index);
}

static bool is_folded(const struct hidden_set *hidden, uint32_t caller, uint32_t callee) {
    return hidden->has[callee] && caller != NO_FUNCTION;
}

// A piece for each path, whose cumtime is still that of all its calls.
static GArray *start_pieces(const GArray *paths, const struct hidden_set *hidden) {
    GArray *pieces = g_array_sized_new(FALSE, TRUE, sizeof(struct piece), paths->len);
    struct piece *all = (struct piece *)g_array_set_size(pieces, paths->len)->data;
    for (guint i = 0; i < paths->len; i++) {
        const struct path *path = path_at(paths, i);
        struct piece above = path->parent == NO_PARENT ? (struct piece){0} : all[path->parent];
#define COPY(id, member, ...) .member = measured_or_zero(path->member),
        struct edge weights = {
            above.weights.callee, path->function, .ncalls = measured_or_zero(path->ncalls),
            .tottime_ns = measured_or_zero(path->tottime_ns), EACH_PATH_MEASURE(COPY)};
        if (is_folded(hidden, above.callee, path->function)) {
            weights.caller = above.weights.caller;
            weights.callee = above.weights.callee;
        } else if (hidden->has[path->function]) {
            weights.callee = hidden->stand_in;
        }
        all[i] = (struct piece){above.callee, path->function, weights, .path_count = 1};
    }
    for (guint i = paths->len; i-- > 0;) {
        uint32_t parent = path_at(paths, i)->parent;
        all[i].weights.cumtime_ns += all[i].weights.tottime_ns;
        if (parent != NO_PARENT) all[parent].weights.cumtime_ns += all[i].weights.cumtime_ns;
    }
    return pieces;
}

static void *function_key(const struct piece *piece) {
    return pair_key(0, piece->callee);
}

static void *old_edge_key(const struct piece *piece) {
    return pair_key(piece->caller, piece->callee);
}

static void *new_edge_key(const struct piece *piece) {
    return pair_key(piece->weights.caller, piece->weights.callee);
}

static bool *find_outermost(const GArray *paths, const struct piece *pieces,
                            void *(*key_of)(const struct piece *)) {
    g_autofree uint32_t *parents = g_new0(uint32_t, paths->len);
    g_autofree void **keys = g_new0(void *, paths->len);
    for (guint i = 0; i < paths->len; i++) {
        parents[i] = path_at(paths, i)->parent;
        keys[i] = key_of(&pieces[i]);
    }
    return nesting_outermost(parents, keys, paths->len);
}

static void discount_recursion(const GArray *paths, struct piece *pieces) {
    g_autofree bool *of_function = find_outermost(paths, pieces, function_key);
    g_autofree bool *of_old_edge = find_outermost(paths, pieces, old_edge_key);
    g_autofree bool *of_new_edge = find_outermost(paths, pieces, new_edge_key);
    for (guint i = 0; i < paths->len; i++) {
        struct edge *weights = &pieces[i].weights;
        uint64_t calls = weights->ncalls, time_ns = weights->cumtime_ns;
        weights->primitive_calls = of_function[i] ? calls : 0;
        weights->primitive_ns = of_function[i] ? time_ns : 0;
        weights->ccalls = of_old_edge[i] ? calls : 0;
        weights->cumtime_ns = of_old_edge[i] ? time_ns : 0;
        pieces[i].new_ccalls = of_new_edge[i] ? calls : 0;
        pieces[i].new_cumtime_ns = of_new_edge[i] ? time_ns : 0;
    }
}

static void add_leads(const GArray *pieces, const struct hidden_set *hidden, GArray *leads) {
    for (guint i = 0; i < pieces->len; i++) {
        const struct piece *piece = &g_array_index(pieces, struct piece, i);
        if (piece->callee != NO_FUNCTION || !hidden->has[piece->caller]) continue;
        struct edge lead = {piece->weights.caller, piece->caller, .ncalls = piece->weights.ncalls,
                            .cumtime_ns = piece->weights.tottime_ns};
        g_array_append_val(leads, lead);
    }
}

static void piece_add(struct piece *sum, const struct piece *piece) {
    edge_add(&sum->weights, &piece->weights);
    sum->new_ccalls += piece->new_ccalls;
    sum->new_cumtime_ns += piece->new_cumtime_ns;
    sum->path_count += piece->path_count;
}

static int compare_new_edges(const void *left, const void *right) {
    const struct edge *one = &((const struct piece *)left)->weights;
    const struct edge *other = &((const struct piece *)right)->weights;
    return one->caller != other->caller ? COMPARE(one->caller, other->caller)
                                        : COMPARE(one->callee, other->callee);
}

// Maps each old_edge_key to an array of its pieces, with one for each new edge.
static GHashTable *group_pieces(GArray *pieces) {
    GHashTable *groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_array_sort(pieces, compare_new_edges);
    for (guint i = 0; i < pieces->len; i++) {
        const struct piece *piece = &g_array_index(pieces, struct piece, i);
        GArray *group = g_hash_table_lookup(groups, old_edge_key(piece));
        struct piece *last = group ? &g_array_index(group, struct piece, group->len - 1) : NULL;
        if (last && compare_new_edges(last, piece) == 0) {
            piece_add(last, piece);
            continue;
        }
        if (!group) {
            group = g_array_new(FALSE, FALSE, sizeof(struct piece));
            g_hash_table_insert(groups, old_edge_key(piece), group);
        }
        g_array_append_vals(group, piece, 1);
    }
    return groups;
}

// Gives the weights of the calls that no path holds. False if there are none.
static bool find_unexplained(const struct edge *edge, const GArray *group, struct edge *rest) {
    struct piece sum = {0};
    for (guint i = 0; i < group->len; i++) piece_add(&sum, &g_array_index(group, struct piece, i));
#define LEFT(id, member, ...) .member = amount_less(edge->member, sum.weights.member),
    *rest = (struct edge){edge->caller, edge->callee,
                          LEFT(, ncalls) LEFT(, ccalls) LEFT(, tottime_ns) LEFT(, cumtime_ns)
                              LEFT(, primitive_calls) LEFT(, primitive_ns) EACH_PATH_MEASURE(LEFT)};
    // Paths without counts can explain no call, so the calls follow the time.
    if (!is_measured(edge->ccalls)) rest->ncalls = 0;
    // Each path's time was rounded down.
    return measured_or_zero(rest->ncalls) > 0 ||
           measured_or_zero(rest->tottime_ns) > sum.path_count;
}

static uint64_t moved(uint64_t amount, uint64_t old_weight, uint64_t new_weight) {
    if (new_weight == 0 && old_weight > 0 && is_measured(amount)) return 0;
    return amount_less(amount_add(amount, new_weight), old_weight);
}

static void divide_edge(const struct edge *edge, const GArray *group,
                        const struct hidden_set *hidden, const struct followed *result) {
    const struct piece *pieces = (const struct piece *)group->data;
    g_autofree struct edge *parts = g_new(struct edge, group->len + 1);
    for (guint i = 0; i < group->len; i++) parts[i] = pieces[i].weights;
    bool has_rest = find_unexplained(edge, group, &parts[group->len]);
    edge_divide(edge, parts, group->len + has_rest);
    if (has_rest) g_array_append_val(result->rest, parts[group->len]);
    for (guint i = 0; i < group->len; i++) {
        const struct piece *piece = &pieces[i];
        struct edge *part = &parts[i];
        part->ccalls = moved(part->ccalls, piece->weights.ccalls, piece->new_ccalls);
        part->cumtime_ns =
            moved(part->cumtime_ns, piece->weights.cumtime_ns, piece->new_cumtime_ns);
        if (is_folded(hidden, edge->caller, edge->callee)) edge_keep_self_time(part);
    }
    g_array_append_vals(result->placed, parts, group->len);
}

void hiding_follow_paths(const struct thread *thread, const struct hidden_set *hidden,
                         const struct followed *result) {
    g_autoptr(GArray) pieces = start_pieces(thread->paths, hidden);
    add_leads(pieces, hidden, result->leads);
    discount_recursion(thread->paths, (struct piece *)pieces->data);
    g_autoptr(GHashTable) groups = group_pieces(pieces);
    for (guint i = 0; i < thread->edges->len; i++) {
        const struct edge *edge = &g_array_index(thread->edges, struct edge, i);
        const GArray *group = g_hash_table_lookup(groups, pair_key(edge->caller, edge->callee));
        if (group) {
            divide_edge(edge, group, hidden, result);
            // Calls that no sample saw can lie below any of a hidden function's paths.
            if (!is_measured(edge->ccalls)) g_array_append_vals(result->leads, edge, 1);
        } else {
            g_array_append_vals(result->rest, edge, 1);
        }
    }
}

// The marked leaves do not say whom their calls went to, but the edges say how many are left.
static void recount_marked_leaves(const struct thread *thread) {
    struct path *paths = (struct path *)thread->paths->data;
    struct dealer calls = {0};
    for (guint i = 0; i < thread->edges->len; i++) {
        calls.amount += measured_or_zero(g_array_index(thread->edges, struct edge, i).ncalls);
    }
    for (guint i = 0; i < thread->paths->len; i++) {
        if (paths[i].function == NO_FUNCTION) {
            calls.weight += measured_or_zero(paths[i].ncalls);
        } else {
            calls.amount = amount_less(calls.amount, paths[i].ncalls);
        }
    }
    for (guint i = 0; i < thread->paths->len; i++) {
        if (paths[i].function != NO_FUNCTION || !is_measured(paths[i].ncalls)) continue;
        paths[i].ncalls = dealer_take(&calls, paths[i].ncalls);
    }
}

void hiding_fold_paths(struct thread *thread, const struct hidden_set *hidden) {
    g_autofree bool *joins_parent = g_new0(bool, thread->paths->len);
    for (guint i = 0; i < thread->paths->len; i++) {
        struct path *path = &g_array_index(thread->paths, struct path, i);
        if (!hidden->has[path->function]) continue;
        joins_parent[i] = path->parent != NO_PARENT;
        path->function = hidden->stand_in;
    }
    paths_join(thread->paths, joins_parent);
    recount_marked_leaves(thread);
}
