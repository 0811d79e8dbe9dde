// Adds estimated self time to edges, within the total times that were measured.
#include "report/model/hiding_gains.h"

#include "report/model/shares.h"

// The edges that lead to one function.
struct callers {
    struct edge *edges;
    guint count;
};

// `edges` are in the order of edges_combine.
static struct callers callers_from(const GArray *edges, guint first, uint32_t callee) {
    struct callers callers = {(struct edge *)edges->data + first, 0};
    while (first + callers.count < edges->len && callers.edges[callers.count].callee == callee) {
        callers.count++;
    }
    return callers;
}

static struct edge sum_of(struct callers callers) {
    struct edge sum = {0};
    for (guint i = 0; i < callers.count; i++) edge_add(&sum, &callers.edges[i]);
    return sum;
}

// One for each gain, in a new array.
static struct callers *find_callers(const GArray *edges, const GArray *gains) {
    struct callers *found = g_new0(struct callers, gains->len);
    for (guint i = 0, first = 0; i < gains->len; i++) {
        uint32_t callee = g_array_index(gains, struct edge, i).callee;
        while (first < edges->len && g_array_index(edges, struct edge, first).callee < callee) {
            first++;
        }
        if (first < edges->len) found[i] = callers_from(edges, first, callee);
    }
    return found;
}

// Under recursion, a share can exceed all the time that a function spent in callees. The excess
// goes to the other functions, by the room that they have left.
static void move_excess(struct edge *gains, const struct callers *callers, guint count) {
    g_autofree struct edge *parts = g_new0(struct edge, count);
    g_autofree struct edge *cut = g_new0(struct edge, count);
    struct edge excess = {0};
    bool has_room = false;
    for (guint i = 0; i < count; i++) {
        struct edge row = sum_of(callers[i]);
        uint64_t room_ns = amount_less(row.primitive_ns, row.tottime_ns);
        uint64_t gain_ns = measured_or_zero(gains[i].tottime_ns);
        cut[i] = gains[i];
        if (callers[i].count == 0) continue;
        parts[i].tottime_ns = amount_less(room_ns, gain_ns);
        has_room |= room_ns > gain_ns;
        if (gain_ns <= room_ns) continue;
        struct edge halves[] = {{.tottime_ns = room_ns}, {.tottime_ns = gain_ns - room_ns}};
        edge_divide(&gains[i], halves, 2);
        cut[i] = halves[0];
        cut[i].callee = gains[i].callee;
        edge_add(&excess, &halves[1]);
    }
    if (excess.tottime_ns == 0 || !has_room) return;
    edge_divide(&excess, parts, count);
    for (guint i = 0; i < count; i++) {
        gains[i] = cut[i];
        edge_add(&gains[i], &parts[i]);
    }
}

// Each edge gets a part by its time in callees.
static void add_gain(const struct edge *gain, struct callers callers) {
    g_autofree struct edge *parts = g_new0(struct edge, callers.count);
    for (guint i = 0; i < callers.count; i++) {
        parts[i].tottime_ns = amount_less(callers.edges[i].cumtime_ns, callers.edges[i].tottime_ns);
    }
    edge_divide(gain, parts, callers.count);
    for (guint i = 0; i < callers.count; i++) edge_add(&callers.edges[i], &parts[i]);
}

// Self time is part of total time. Edges that were joined may have been open at once, which only
// paths can show, but never for longer than their callee.
static void bound_totals(struct callers callers) {
    struct edge row = sum_of(callers);
    uint64_t lacking_ns = measured_or_zero(amount_less(row.tottime_ns, row.primitive_ns));
    callers.edges->primitive_ns = amount_add(callers.edges->primitive_ns, lacking_ns);
    for (struct edge *edge = callers.edges; edge < callers.edges + callers.count; edge++) {
        edge->cumtime_ns = MIN(edge->cumtime_ns, row.primitive_ns);
        edge->cumtime_ns = MAX(edge->cumtime_ns, MAX(edge->primitive_ns, edge->tottime_ns));
        edge->ccalls = MIN(MAX(edge->ccalls, edge->primitive_calls), edge->ncalls);
    }
}

void gains_add(GArray *edges, GArray *gains) {
    edges_combine(edges);
    edges_combine(gains);
    struct edge *all = (struct edge *)gains->data;
    g_autofree struct callers *callers = find_callers(edges, gains);
    move_excess(all, callers, gains->len);
    for (guint i = 0; i < gains->len; i++) {
        if (callers[i].count > 0) add_gain(&all[i], callers[i]);
    }
    // A window or a section can lack the call that led to a function.
    for (guint i = 0; i < gains->len; i++) {
        if (callers[i].count == 0) g_array_append_val(edges, all[i]);
    }
    edges_combine(edges);
    for (guint first = 0; first < edges->len;) {
        struct callers row =
            callers_from(edges, first, g_array_index(edges, struct edge, first).callee);
        bound_totals(row);
        first += row.count;
    }
}
