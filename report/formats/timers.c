// The timer tree, as timers.json and as text.
#include <inttypes.h>
#include <jansson.h>

#include "report/base/error.h"
#include "report/base/figures.h"
#include "report/base/grid.h"
#include "report/formats/format.h"

// Deeper levels are indented no further, or the output would grow with the square of the depth.
enum { DEEPEST_INDENT = 24 };

// Node 0 is the root, so 0 can stand for no child and no sibling.
struct node {
    const char *name;
    uint64_t count, total_ns, self_ns;
    uint32_t depth;
    uint32_t parent, first_child, last_child, next_sibling;
};

static struct node *nodes_new(const struct profile *profile) {
    struct node *nodes = g_new0(struct node, profile->timers->len + 1);
    uint64_t wall_ns = profile->run.wall_ns;
    nodes[0] = (struct node){.name = "root", .count = 1, .total_ns = wall_ns, .self_ns = wall_ns};
    for (uint32_t index = 1; index <= profile->timers->len; index++) {
        const struct timer *timer = &g_array_index(profile->timers, struct timer, index - 1);
        struct node *parent = &nodes[timer->parent == NO_PARENT ? 0 : timer->parent + 1];
        nodes[index] = (struct node){
            .name = timer->name,
            .count = timer->count,
            .total_ns = timer->total_ns,
            .self_ns = timer->total_ns,
            .depth = parent->depth + 1,
            .parent = parent - nodes,
        };
        parent->self_ns -= MIN(parent->self_ns, timer->total_ns);
        *(parent->last_child ? &nodes[parent->last_child].next_sibling : &parent->first_child) =
            index;
        parent->last_child = index;
    }
    return nodes;
}

// The next in reading order, or NULL.
static const struct node *next_node(const struct node *nodes, const struct node *node) {
    if (node->first_child) return &nodes[node->first_child];
    while (node != nodes && !node->next_sibling) node = &nodes[node->parent];
    return node == nodes ? NULL : &nodes[node->next_sibling];
}

static int indent_of(const struct node *node) {
    return 2 * (int)MIN(node->depth, DEEPEST_INDENT);
}

static void write_seconds(FILE *out, const char *key, uint64_t time_ns) {
    fprintf(out, ", \"%s\": %" PRIu64 ".%09" PRIu64, key, time_ns / NS_PER_SECOND,
            time_ns % NS_PER_SECOND);
}

// Node by node, because jansson would recurse as deep as the tree is.
bool timers_write_json(FILE *out, const struct report *report, GError **error) {
    (void)error;
    g_autofree struct node *nodes = nodes_new(report->profile);
    for (const struct node *node = nodes, *next = NULL; node; node = next) {
        json_auto_t *name = json_string(node->name);
        fprintf(out, "%*s{\"name\": ", indent_of(node), "");
        json_dumpf(name, out, JSON_ENCODE_ANY);
        write_seconds(out, "total", node->total_ns);
        fprintf(out, ", \"count\": %" PRIu64, node->count);
        write_seconds(out, "self", node->self_ns);
        fputs(node->first_child ? ", \"children\": [" : "}", out);
        next = next_node(nodes, node);
        for (uint32_t depth = next ? next->depth : 0; depth < node->depth; depth++) {
            fputs("]}", out);
        }
        fputs(next && !node->first_child ? ",\n" : "\n", out);
    }
    return true;
}

static void add_row(struct grid *grid, const struct node *node, uint64_t run_ns) {
    grid_take(grid, figure_share(node->total_ns, run_ns));
    grid_take(grid, figure_time(node->total_ns));
    grid_take(grid, figure_time(node->self_ns));
    grid_take(grid, figure_count(node->count));
    grid_take(grid, node->count ? figure_time(node->total_ns / node->count) : g_strdup("-"));
    g_autofree char *level =
        node->depth > DEEPEST_INDENT ? g_strdup_printf("[%u] ", node->depth) : g_strdup("");
    grid_take(grid, g_strdup_printf("%*s%s%s", indent_of(node), "", level, node->name));
}

// Whether some node's children took longer than it did.
static bool has_overlap(const struct node *nodes, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        uint64_t left_ns = nodes[index].total_ns;
        for (uint32_t child = nodes[index].first_child; child; child = nodes[child].next_sibling) {
            if (nodes[child].total_ns > left_ns) return true;
            left_ns -= nodes[child].total_ns;
        }
    }
    return false;
}

bool timers_write(FILE *out, const struct report *report, GError **error) {
    static const struct grid_column columns[] = {
        {"run%", GRID_FIGURE},  {"total", GRID_FIGURE}, {"self", GRID_FIGURE},
        {"count", GRID_FIGURE}, {"mean", GRID_FIGURE},  {"phase", GRID_NAME},
    };
    const struct profile *profile = report->profile;
    if (profile->timers->len == 0) {
        return fail(error,
                    "this profile has no phases; mark some with CALLPROF_PHASE from callprof.h, or "
                    "with `callprof run --timer FUNC`");
    }
    g_autofree struct node *nodes = nodes_new(profile);
    g_autoptr(Grid) grid = grid_new(columns, G_N_ELEMENTS(columns));
    for (const struct node *node = nodes; node; node = next_node(nodes, node)) {
        add_row(grid, node, nodes->total_ns);
    }
    struct terminal terminal = terminal_for(out);
    grid_print(grid, &terminal);
    if (has_overlap(nodes, profile->timers->len + 1)) {
        fputc('\n', out);
        terminal_print(&terminal,
                       "Some phases add up to more than their parent: they ran in parallel, or "
                       "were measured elsewhere.");
    }
    return true;
}
