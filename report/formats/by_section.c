// Prints a row for each section and function.
#include "report/formats/by_section.h"

#include "report/base/figures.h"
#include "report/base/grid.h"
#include "report/formats/summary.h"

static void add_row(struct grid *grid, const struct table *table, const struct row *row) {
    const struct function *function = profile_function(table->profile, row->function);
    grid_add(grid, profile_section(table->profile, table->scope.index)->name);
    grid_take(grid, figure_share(row->tottime_ns, table->tottime_ns));
    grid_take(grid, figure_time(row->tottime_ns));
    grid_take(grid, figure_time(row->cumtime_ns));
    grid_take(grid, summary_exact_calls(row->ncalls, row->ccalls));
    grid_add(grid, function->func);
    grid_add(grid, row_note(table->profile, row));
    grid_take(grid, summary_source(function));
}

void by_section_print(const struct terminal *terminal, const struct profile *profile,
                      const struct view *view) {
    static const struct grid_column columns[] = {
        {"section", GRID_NAME}, {"self%", GRID_FIGURE},  {"self", GRID_FIGURE},
        {"total", GRID_FIGURE}, {"calls", GRID_FIGURE},  {"function", GRID_NAME},
        {"note", GRID_DETAIL},  {"source", GRID_DETAIL},
    };
    g_autoptr(Grid) grid = grid_new(columns, G_N_ELEMENTS(columns));
    size_t shown = 0, left_out = 0;
    for (uint32_t i = 0; i < profile->sections->len; i++) {
        g_autoptr(Table) table = view_table(view, profile, i);
        guint count = view_limit(view, table->rows->len);
        for (guint j = 0; j < count; j++) add_row(grid, table, table_row(table, j));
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
