// Prints a row for each section and function.
#include "report/formats/by_section.h"

#include "report/base/figures.h"
#include "report/base/grid.h"
#include "report/formats/summary.h"
#include "report/formats/wait_columns.h"

static struct row sum_sections(const struct profile *profile) {
    struct edge sum = {0};
    for (uint32_t i = 0; i < profile->sections->len; i++) {
        const GArray *edges = profile_section(profile, i)->edges;
        for (guint j = 0; j < edges->len; j++)
            edge_add(&sum, &g_array_index(edges, struct edge, j));
    }
    return row_from_edges(&sum);
}

static void add_row(struct grid *grid, const struct table *table, const struct row *row,
                    const struct measure_list *waits) {
    const struct function *function = profile_function(table->profile, row->function);
    grid_add(grid, profile_section(table->profile, table->scope.index)->name);
    grid_take(grid, figure_share(row->tottime_ns, table->tottime_ns));
    grid_take(grid, figure_time(row->tottime_ns));
    grid_take(grid, figure_time(row->cumtime_ns));
    grid_take(grid, summary_exact_calls(row->ncalls, row->ccalls));
    wait_columns_add_cells(grid, waits, row);
    grid_add(grid, function->func);
    grid_add(grid, row_note(table->profile, row));
    grid_take(grid, summary_source(function));
}

void by_section_print(const struct terminal *terminal, const struct profile *profile,
                      const struct view *view) {
    static const struct grid_column others[] = {
        {"section", GRID_NAME}, {"self%", GRID_FIGURE},  {"self", GRID_FIGURE},
        {"total", GRID_FIGURE}, {"calls", GRID_FIGURE},  {"function", GRID_NAME},
        {"note", GRID_DETAIL},  {"source", GRID_DETAIL},
    };
    struct row sum = sum_sections(profile);
    struct measure_list waits = wait_columns_choose(terminal, &sum, view->sort);
    length_columns_choose(&waits, terminal, false, view->sort);
    g_autoptr(GArray) columns = wait_columns_among(others, G_N_ELEMENTS(others), &waits);
    g_autoptr(Grid) grid = grid_new((struct grid_column *)columns->data, columns->len);
    size_t shown = 0, left_out = 0;
    for (uint32_t i = 0; i < profile->sections->len; i++) {
        g_autoptr(Table) table = view_table(view, profile, i);
        guint count = view_limit(view, table->rows->len);
        for (guint j = 0; j < count; j++) add_row(grid, table, table_row(table, j), &waits);
        shown += count;
        left_out += table->rows->len - count;
    }
    fputc('\n', terminal->out);
    if (shown > 0) {
        grid_print(grid, terminal);
    } else if (view->match) {
        terminal_print(terminal, "No function's name holds '%s'.", view->match);
    } else {
        terminal_print(terminal, "No calls were recorded in any section.");
    }
    if (left_out > 0) terminal_print(terminal, "  ... %zu more; --top 0 shows all", left_out);
}
