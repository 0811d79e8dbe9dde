// Chooses the functions and calls that a picture of the call graph shows.
#include "report/exports/graph.h"

enum {
    NEIGHBOURS = 3,            // callers, and as many callees, beside each match
    EXTRA_EDGES_PER_NODE = 1,  // Graphviz takes minutes over a dense graph, and nobody can read it
    LONGEST_DETOUR = 1000,     // main callers can form a cycle
};

// What is known about one function while the graph is chosen.
struct candidate {
    const struct edge *main_call;  // the edge that brings it the most time
    bool chosen, shown;
    uint8_t callers_shown, callees_shown;
};

static const struct edge *main_call_of(const struct row *row) {
    const struct edge *best = row->callers;
    for (const struct edge *edge = best; edge < row->callers + row->caller_count; edge++) {
        if (edge->primitive_ns > best->primitive_ns) best = edge;
    }
    return best;
}

static void choose_rows(struct candidate *candidates, const struct profile *profile,
                        const struct view *view) {
    g_autoptr(Table) table = view_table(view, profile, 0);
    for (guint i = 0; i < view_limit(view, table->rows->len); i++) {
        struct candidate *candidate = &candidates[table_row(table, i)->function];
        candidate->chosen = candidate->shown = true;
    }
}

static void show_neighbour(struct candidate *neighbour, uint8_t *count) {
    if (*count == NEIGHBOURS) return;
    neighbour->shown = true;
    ++*count;
}

static void show_neighbours(struct candidate *candidates, const GArray *heaviest_first) {
    for (guint i = 0; i < heaviest_first->len; i++) {
        const struct edge *edge = &g_array_index(heaviest_first, struct edge, i);
        struct candidate *caller = &candidates[edge->caller], *callee = &candidates[edge->callee];
        if (caller == callee || !caller->main_call) continue;
        if (callee->chosen) show_neighbour(caller, &callee->callers_shown);
        if (caller->chosen) show_neighbour(callee, &caller->callees_shown);
    }
}

// Follows main callers up to the nearest that is shown, so that the picture hangs together.
static void add_main_edge(GArray *edges, const struct candidate *candidates, uint32_t function) {
    struct graph_edge link = {*candidates[function].main_call, false};
    for (int step = 0; step < LONGEST_DETOUR; step++) {
        const struct candidate *above = &candidates[link.edge.caller];
        if (above->shown) {
            g_array_append_val(edges, link);
            return;
        }
        if (!above->main_call) return;
        link.edge.caller = above->main_call->caller;
        link.indirect = true;
    }
}

static void add_other_edges(struct graph *graph, const struct candidate *candidates,
                            const GArray *heaviest_first) {
    guint room = EXTRA_EDGES_PER_NODE * MAX(graph->nodes->len, USUAL_NODE_COUNT);
    for (guint i = 0; room > 0 && i < heaviest_first->len; i++) {
        struct graph_edge link = {g_array_index(heaviest_first, struct edge, i), false};
        const struct candidate *callee = &candidates[link.edge.callee];
        if (!callee->shown || !candidates[link.edge.caller].shown) continue;
        if (callee->main_call->caller == link.edge.caller) continue;
        g_array_append_val(graph->edges, link);
        room--;
    }
}

struct graph *graph_new(const struct profile *profile, const struct view *view) {
    struct graph *graph = g_new(struct graph, 1);
    struct table *table = table_new(profile, view->scope);
    *graph = (struct graph){table, g_array_new(FALSE, FALSE, sizeof(struct graph_node)),
                            g_array_new(FALSE, FALSE, sizeof(struct graph_edge))};
    g_autofree struct candidate *candidates = g_new0(struct candidate, profile->functions->len);
    for (guint i = 0; i < table->rows->len; i++) {
        candidates[table_row(table, i)->function].main_call = main_call_of(table_row(table, i));
    }
    g_autoptr(GArray) heaviest_first = g_array_copy(table->edges);
    edges_sort(heaviest_first, profile, SORT_CUMTIME, false);
    choose_rows(candidates, profile, view);
    if (view->match) show_neighbours(candidates, heaviest_first);
    for (guint i = 0; i < table->rows->len; i++) {
        const struct row *row = table_row(table, i);
        if (!candidates[row->function].shown) continue;
        struct graph_node node = {*row, candidates[row->function].chosen};
        g_array_append_val(graph->nodes, node);
        add_main_edge(graph->edges, candidates, row->function);
    }
    add_other_edges(graph, candidates, heaviest_first);
    return graph;
}

void graph_free(struct graph *graph) {
    if (!graph) return;
    table_free(graph->table);
    g_array_unref(graph->nodes);
    g_array_unref(graph->edges);
    g_free(graph);
}
