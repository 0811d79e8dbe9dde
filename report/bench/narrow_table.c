// Turns a wide table on its side, cuts it into blocks of columns, or as a last resort lists it.
#include "report/bench/narrow_table.h"

#include <stdint.h>

#include "report/bench/table_view.h"

enum { GAP = 2 };

static size_t column_width(const struct table_view *view, size_t column) {
    size_t widest = 0;
    for (size_t row = 0; row < view->rows; row++) {
        size_t width = terminal_text_width(table_view_text(view, row, column));
        widest = MAX(widest, width);
    }
    return widest;
}

// After the last column, from `first` on, that fits beside the names.
static size_t end_of_block(const struct table_view *view, size_t first, size_t limit) {
    size_t width = column_width(view, 0), end = first;
    for (; end < view->columns; end++) {
        width += GAP + column_width(view, end);
        if (width > limit) break;
    }
    return end;
}

// SIZE_MAX if some column does not fit even alone.
static size_t count_blocks(const struct table_view *view, size_t limit) {
    size_t blocks = 0;
    for (size_t first = 1; first < view->columns; blocks++) {
        size_t end = end_of_block(view, first, limit);
        if (end == first) return SIZE_MAX;
        first = end;
    }
    return blocks;
}

static void print_block(const struct table_view *view, size_t first, size_t end,
                        const struct terminal *terminal) {
    size_t count = end - first + 1;
    g_autofree struct grid_column *columns = g_new(struct grid_column, count);
    columns[0] = (struct grid_column){table_view_text(view, 0, 0), GRID_NAME};
    for (size_t i = 1; i < count; i++) {
        columns[i] = (struct grid_column){table_view_text(view, 0, first + i - 1), GRID_FIGURE};
    }
    g_autoptr(Grid) block = grid_new(columns, count);
    for (size_t row = 1; row < view->rows; row++) {
        grid_add(block, table_view_text(view, row, 0));
        for (size_t column = first; column < end; column++) {
            grid_add(block, table_view_text(view, row, column));
            grid_set_tone(block, view->grid.tones[table_view_index(view, row, column)]);
        }
    }
    grid_print(block, terminal);
}

static void print_list(const struct table_view *view, const struct terminal *terminal) {
    for (size_t row = 1; row < view->rows; row++) {
        terminal_print(terminal, "%s", table_view_text(view, row, 0));
        for (size_t column = 1; column < view->columns; column++) {
            terminal_print(terminal, "- %s: %s", table_view_text(view, 0, column),
                           table_view_text(view, row, column));
        }
    }
}

void narrow_table_print(const struct grid *grid, const struct terminal *terminal) {
    if (terminal->width == 0) {
        grid_print(grid, terminal);
        return;
    }
    struct table_view upright = table_view_of(grid_contents(grid), false);
    struct table_view turned = table_view_of(grid_contents(grid), true);
    size_t upright_blocks = count_blocks(&upright, terminal->width);
    size_t turned_blocks = count_blocks(&turned, terminal->width);
    if (MIN(upright_blocks, turned_blocks) == SIZE_MAX) {
        print_list(&upright, terminal);
        return;
    }
    const struct table_view *view = turned_blocks < upright_blocks ? &turned : &upright;
    for (size_t first = 1, end = 0; first < view->columns; first = end) {
        end = end_of_block(view, first, terminal->width);
        if (first > 1) fputc('\n', terminal->out);
        print_block(view, first, end, terminal);
    }
}
