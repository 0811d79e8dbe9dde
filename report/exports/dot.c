// The pruned call graph in Graphviz's DOT language.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "report/base/figures.h"
#include "report/base/terminal.h"
#include "report/exports/exports.h"
#include "report/exports/graph.h"
#include "report/exports/labels.h"
#include "report/formats/sample_notes.h"

enum { NAME_WIDTH = 44, TITLE_WIDTH = 100, TOOLTIP_WIDTH = 500, THICKEST_EDGE = 6 };

// Writes printable text inside a quoted string, where Graphviz expands escapes and entities.
static void put_escaped(FILE *out, const char *text, size_t width) {
    g_autofree char *shortened = terminal_shorten(text, width);
    for (const char *at = shortened; *at; at++) {
        if (*at == '"' || *at == '\\') putc('\\', out);
        putc(*at, out);
        if (*at == '&') fputs("amp;", out);
    }
}

// Outer namespaces say the least, so they are the first to go from a name that is too wide.
static const char *without_outer_scopes(const char *label) {
    while (terminal_text_width(label) > NAME_WIDTH) {
        const char *end = label + strcspn(label, ":(<[");
        if (!g_str_has_prefix(end, "::")) break;
        label = end + strlen("::");
    }
    return label;
}

// From 0 to `most`. The root spreads out the small shares that most functions have.
static unsigned emphasis(uint64_t part, uint64_t whole, unsigned most) {
    return whole ? (unsigned)lround(most * sqrt((double)MIN(part, whole) / (double)whole)) : 0;
}

static void put_title(FILE *out, const struct graph *graph) {
    const struct table *table = graph->table;
    g_autofree char *subject =
        label_printable(table->scope.kind == SCOPE_SECTION
                            ? profile_section(table->profile, table->scope.index)->name
                            : table->profile->run.command);
    g_autofree char *time = figure_time(table->tottime_ns);
    g_autofree char *calls = describe_total_calls(table);
    fputs("  label=\"", out);
    put_escaped(out, subject, TITLE_WIDTH);
    fprintf(out, "\\n%s, %s; functions shown: %u of %u\";\n", time, calls, graph->nodes->len,
            table->rows->len);
}

static void put_time(FILE *out, const char *name, uint64_t time_ns, const struct table *table) {
    g_autofree char *time = figure_time(time_ns);
    g_autofree char *share = figure_share(time_ns, table->tottime_ns);
    fprintf(out, "\\n%s %s (%s%%)", name, time, share);
}

static void put_calls(FILE *out, const char *line_break, uint64_t ncalls) {
    if (!is_measured(ncalls)) return;
    g_autofree char *calls = figure_counted(ncalls, "call", "calls");
    fprintf(out, "%s%s", line_break, calls);
}

static void put_node(FILE *out, const struct table *table, const struct graph_node *node,
                     const char *label) {
    const struct row *row = &node->row;
    fprintf(out, "  f%u [label=\"", row->function);
    put_escaped(out, without_outer_scopes(label), NAME_WIDTH);
    put_time(out, "total", row->cumtime_ns, table);
    put_time(out, "self", row->tottime_ns, table);
    put_calls(out, "\\n", row->ncalls);
    const char *note = row_note(table->profile, row);
    fprintf(out, "%s%s\", tooltip=\"", *note ? ", " : "", note);
    put_escaped(out, label, TOOLTIP_WIDTH);
    // From white to orange, as self time grows.
    unsigned heat = emphasis(row->tottime_ns, table->tottime_ns, UINT8_MAX);
    fprintf(out, "\", fillcolor=\"#ff%02x%02x\"%s", UINT8_MAX - heat * 3 / 5, UINT8_MAX - heat,
            node->chosen ? "" : ", color=gray60, fontcolor=gray40");
    if (is_measured(row->ncalls)) fprintf(out, ", ncalls=%" PRIu64, row->ncalls);
    fprintf(out, ", tottime_ns=%" PRIu64 ", cumtime_ns=%" PRIu64 "];\n", row->tottime_ns,
            row->cumtime_ns);
}

static void put_edge(FILE *out, const struct table *table, const struct graph_edge *link) {
    const struct edge *edge = &link->edge;
    g_autofree char *time = figure_time(edge->cumtime_ns);
    fprintf(out, "  f%u -> f%u [label=\" %s", edge->caller, edge->callee, time);
    put_calls(out, "\\n ", edge->ncalls);
    fprintf(out, "\", penwidth=%u%s];\n",
            MAX(emphasis(edge->cumtime_ns, table->tottime_ns, THICKEST_EDGE), 1),
            link->indirect ? ", style=dashed" : "");
}

bool dot_write(FILE *out, const struct report *report, G_GNUC_UNUSED GError **error) {
    g_autoptr(Graph) graph = graph_new(report->profile, &report->view);
    g_autoptr(GPtrArray) labels = labels_new(report->profile, ROOT_LABEL, NULL);
    fputs(
        "digraph callprof {\n"
        "  graph [fontname=Helvetica, labelloc=t, ranksep=0.3];\n"
        "  node [fontname=Helvetica, fontsize=11, shape=box, style=\"filled,rounded\"];\n"
        "  edge [fontname=Helvetica, fontsize=9, color=gray40];\n",
        out);
    put_title(out, graph);
    for (guint i = 0; i < graph->nodes->len; i++) {
        const struct graph_node *node = &g_array_index(graph->nodes, struct graph_node, i);
        put_node(out, graph->table, node, labels->pdata[node->row.function]);
    }
    for (guint i = 0; i < graph->edges->len; i++) {
        put_edge(out, graph->table, &g_array_index(graph->edges, struct graph_edge, i));
    }
    fputs("}\n", out);
    return true;
}
