// Tells counted calls from uncounted ones, and keeps them apart.
#include "report/model/uncounted.h"

bool edges_lack_stacks(const GArray *edges) {
    for (guint i = 0; i < edges->len; i++) {
        if (!is_measured(g_array_index(edges, struct edge, i).ccalls)) return true;
    }
    return false;
}

GHashTable *edges_counted_callees(const GArray *edges) {
    GHashTable *counted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        if (is_measured(edge->ncalls)) g_hash_table_add(counted, GUINT_TO_POINTER(edge->callee));
    }
    return counted;
}

void edges_blank_uncounted(GArray *edges, GHashTable *counted) {
    for (guint i = 0; i < edges->len; i++) {
        struct edge *edge = &g_array_index(edges, struct edge, i);
        edge->ccalls = edge->primitive_calls = NOT_MEASURED;
        if (edge->ncalls == 0 && !g_hash_table_contains(counted, GUINT_TO_POINTER(edge->callee))) {
            edge->ncalls = NOT_MEASURED;
        }
    }
}

void profile_zero_uncounted(struct profile *profile) {
    for (guint thread = 0; thread < profile->threads->len; thread++) {
        GArray *edges = profile_thread(profile, thread)->edges;
        for (guint i = 0; i < edges->len; i++) {
            struct edge *edge = &g_array_index(edges, struct edge, i);
            edge->ncalls = amount_or_zero(edge->ncalls);
        }
    }
}
