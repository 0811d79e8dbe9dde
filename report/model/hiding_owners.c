// Hands ownership down from callers to callees, in proportion to the time of their edges.
#include "report/model/hiding_owners.h"

#include "report/model/shares.h"

// What the weights of one function's owners add up to, but for rounding.
static const double whole_weight = 1e12;

// A hidden function.
struct node {
    GArray *owners;   // struct owner; until it is settled, the weights are times and may repeat
    GArray *callees;  // struct owner: the hidden ones, each with the weight of its edge
    double weight, known_weight;  // of all its callers, and of those whose owners it has got
    guint unknown_callers;
    bool is_settled;
};

struct owners {
    struct hidden_set hidden;
    GHashTable *nodes;   // by function id
    GPtrArray *waiting;  // the nodes, less some of those that are settled
    GQueue ready;        // nodes that know all their callers' owners
};

static void node_free(void *pointer) {
    struct node *node = pointer;
    g_array_unref(node->owners);
    g_array_unref(node->callees);
    g_free(node);
}

static struct node *node_of(struct owners *owners, uint32_t function) {
    struct node *node = g_hash_table_lookup(owners->nodes, GUINT_TO_POINTER(function));
    if (node) return node;
    node = g_new0(struct node, 1);
    node->owners = g_array_new(FALSE, FALSE, sizeof(struct owner));
    node->callees = g_array_new(FALSE, FALSE, sizeof(struct owner));
    g_hash_table_insert(owners->nodes, GUINT_TO_POINTER(function), node);
    g_ptr_array_add(owners->waiting, node);
    return node;
}

static void append(GArray *list, uint32_t function, uint64_t weight) {
    struct owner entry = {function, MAX(weight, 1)};
    g_array_append_val(list, entry);
}

static void add_edge(struct owners *owners, const struct edge *edge) {
    struct node *callee = node_of(owners, edge->callee);
    // The calls decide where the clock saw nothing.
    uint64_t weight = measured_or_zero(edge->cumtime_ns);
    if (weight == 0) weight = measured_or_zero(edge->ncalls);
    callee->weight += (double)weight + 1;
    if (owners->hidden.has[edge->caller]) {
        append(node_of(owners, edge->caller)->callees, edge->callee, weight);
        callee->unknown_callers++;
    } else {
        append(callee->owners, edge->caller ? edge->caller : owners->hidden.stand_in, weight);
        callee->known_weight += (double)weight + 1;
    }
}

static int compare_functions(const void *left, const void *right) {
    return COMPARE(((const struct owner *)left)->function, ((const struct owner *)right)->function);
}

static int compare_weights(const void *left, const void *right) {
    return COMPARE(((const struct owner *)left)->weight, ((const struct owner *)right)->weight);
}

// Leaves each owner once, and scales the weights to whole_weight.
static void normalize(GArray *list) {
    g_array_sort(list, compare_functions);
    struct owner *all = (struct owner *)list->data;
    double total = 0;
    guint kept = 0;
    for (guint i = 0; i < list->len; i++) {
        total += (double)all[i].weight;
        if (kept > 0 && all[kept - 1].function == all[i].function) {
            all[kept - 1].weight = amount_add(all[kept - 1].weight, all[i].weight);
        } else {
            all[kept++] = all[i];
        }
    }
    for (guint i = 0; i < kept; i++) {
        all[i].weight = (uint64_t)((double)all[i].weight / total * whole_weight) + 1;
    }
    g_array_sort(g_array_set_size(list, kept), compare_weights);
}

static void settle(struct owners *owners, struct node *node) {
    node->is_settled = true;
    if (node->owners->len == 0) append(node->owners, owners->hidden.stand_in, 1);
    normalize(node->owners);
    for (guint i = 0; i < node->callees->len; i++) {
        struct owner call = g_array_index(node->callees, struct owner, i);
        struct node *callee = node_of(owners, call.function);
        if (callee->is_settled) continue;
        for (guint j = 0; j < node->owners->len; j++) {
            struct owner owner = g_array_index(node->owners, struct owner, j);
            double share = (double)owner.weight / whole_weight;
            append(callee->owners, owner.function, (uint64_t)(share * (double)call.weight));
        }
        callee->known_weight += (double)call.weight;
        if (--callee->unknown_callers == 0) g_queue_push_tail(&owners->ready, callee);
    }
}

// In a cycle each function waits for another. The one about whose callers most is known goes
// first, and the others are ignored for it. NULL when all are settled.
static struct node *best_known(GPtrArray *waiting) {
    struct node *best = NULL;
    for (guint i = waiting->len; i-- > 0;) {
        struct node *node = waiting->pdata[i];
        if (node->is_settled) {
            g_ptr_array_remove_index_fast(waiting, i);
        } else if (!best || node->known_weight * best->weight > best->known_weight * node->weight) {
            best = node;
        }
    }
    return best;
}

struct owners *owners_new(const GArray *edges, const struct hidden_set *hidden) {
    struct owners *owners = g_new0(struct owners, 1);
    owners->hidden = *hidden;
    owners->nodes = g_hash_table_new_full(NULL, NULL, NULL, node_free);
    owners->waiting = g_ptr_array_new();
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        if (hidden->has[edge->callee] && edge->caller != edge->callee) add_edge(owners, edge);
    }
    for (guint i = 0; i < owners->waiting->len; i++) {
        struct node *node = owners->waiting->pdata[i];
        if (node->unknown_callers == 0) g_queue_push_tail(&owners->ready, node);
    }
    for (;;) {
        struct node *next = g_queue_pop_head(&owners->ready);
        if (!next) next = best_known(owners->waiting);
        if (!next) return owners;
        settle(owners, next);
    }
}

void owners_free(struct owners *owners) {
    g_ptr_array_unref(owners->waiting);
    g_hash_table_unref(owners->nodes);
    g_free(owners);
}

const GArray *owners_of(struct owners *owners, uint32_t function) {
    struct node *node = node_of(owners, function);
    if (!node->is_settled) settle(owners, node);
    return node->owners;
}
