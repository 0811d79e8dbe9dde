// Prunes the call graph to what fits in a picture.
#ifndef CALLPROF_GRAPH_H
#define CALLPROF_GRAPH_H

#include "report/model/view.h"

// Without --top.
enum { USUAL_NODE_COUNT = 40 };

struct graph_node {
    struct row row;
    bool chosen;  // by the view; the others are callers and callees of a match
};

struct graph_edge {
    struct edge edge;
    bool indirect;  // it leads through functions that are left out; the figures are the last step's
};

struct graph {
    struct table *table;  // with every row
    GArray *nodes;        // struct graph_node
    GArray *edges;        // struct graph_edge, between nodes
};

// The nodes are the view's first rows and, if it has a `match`, their main callers and callees.
// Each keeps its main caller; the heaviest other edges are kept too.
struct graph *graph_new(const struct profile *profile, const struct view *view);
void graph_free(struct graph *graph);

typedef struct graph Graph;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

#endif
