// Lays out a table of text in the columns that a terminal has.
#include "report/base/grid.h"

#include <stdint.h>

enum {
    GAP = 2,
    // Below these widths, leaving a detail out reads better than shortening further.
    READABLE_NAME = 24,
    READABLE_DETAIL = 14,
    // In a pipe nothing is cut, but one huge name should not push every other row aside.
    WIDEST_PADDING = 60,
};

struct grid {
    const struct grid_column *columns;
    size_t count;
    GPtrArray *cells;  // char *, the titles first
    GArray *tones;     // enum grid_tone, one for each cell
};

struct grid *grid_new(const struct grid_column *columns, size_t count) {
    struct grid *grid = g_new(struct grid, 1);
    *grid = (struct grid){columns, count, g_ptr_array_new_with_free_func(g_free),
                          g_array_new(FALSE, TRUE, sizeof(enum grid_tone))};
    for (size_t i = 0; i < count; i++) grid_add(grid, columns[i].title);
    return grid;
}

void grid_free(struct grid *grid) {
    if (!grid) return;
    g_ptr_array_unref(grid->cells);
    g_array_unref(grid->tones);
    g_free(grid);
}

void grid_add(struct grid *grid, const char *text) {
    g_ptr_array_add(grid->cells, terminal_clean(text));
    g_array_set_size(grid->tones, grid->cells->len);
}

void grid_set_tone(struct grid *grid, enum grid_tone tone) {
    g_array_index(grid->tones, enum grid_tone, grid->tones->len - 1) = tone;
}

void grid_take(struct grid *grid, char *text) {
    grid_add(grid, text);
    g_free(text);
}

struct grid_contents grid_contents(const struct grid *grid) {
    return (struct grid_contents){grid->columns, grid->count, grid->cells->len / grid->count,
                                  (char *const *)grid->cells->pdata,
                                  (const enum grid_tone *)grid->tones->data};
}

// Here and below, a width of 0 leaves the column out.
static size_t natural_width(const struct grid *grid, size_t column) {
    size_t widest = 0;
    for (size_t i = grid->count + column; i < grid->cells->len; i += grid->count) {
        size_t width = terminal_text_width(grid->cells->pdata[i]);
        widest = MAX(widest, width);
    }
    if (widest == 0 && grid->columns[column].kind == GRID_DETAIL) return 0;
    size_t title = terminal_text_width(grid->cells->pdata[column]);
    return MAX(widest, title);
}

static size_t line_width(const struct grid *grid, const size_t *widths) {
    size_t total = 0;
    for (size_t i = 0; i < grid->count; i++) {
        if (widths[i] > 0) total += widths[i] + (total > 0 ? GAP : 0);
    }
    return total;
}

// Narrows the column that has the most to spare, until the line fits or none is readable narrower.
static bool shrink(const struct grid *grid, size_t *widths, size_t limit, size_t least_name) {
    while (line_width(grid, widths) > limit) {
        size_t chosen = 0, most_spare = 0;
        for (size_t i = 0; i < grid->count; i++) {
            size_t least = grid->columns[i].kind == GRID_NAME ? least_name : READABLE_DETAIL;
            if (grid->columns[i].kind != GRID_FIGURE && widths[i] > least + most_spare) {
                chosen = i;
                most_spare = widths[i] - least;
            }
        }
        if (most_spare == 0) return false;
        widths[chosen]--;
    }
    return true;
}

static bool drop_last(const struct grid *grid, size_t *widths, enum grid_column_kind kind) {
    for (size_t i = grid->count; i-- > 0;) {
        if (grid->columns[i].kind == kind && widths[i] > 0) {
            widths[i] = 0;
            return true;
        }
    }
    return false;
}

// Details are given up first, then the names' room, and on a tiny terminal even figures.
static size_t *choose_widths(const struct grid *grid, size_t limit) {
    g_autofree size_t *wanted = g_new0(size_t, grid->count);
    for (size_t i = 0; i < grid->count; i++) {
        size_t width = natural_width(grid, i);
        wanted[i] = MIN(width, limit ? limit : WIDEST_PADDING);
    }
    size_t least_name = READABLE_NAME;
    for (;;) {
        size_t *widths = g_memdup2(wanted, grid->count * sizeof *wanted);
        if (limit == 0 || shrink(grid, widths, limit, least_name)) return widths;
        if (!drop_last(grid, wanted, GRID_DETAIL)) {
            if (least_name == READABLE_NAME) {
                least_name = READABLE_NAME / 3;
            } else if (!drop_last(grid, wanted, GRID_FIGURE)) {
                return widths;
            }
        }
        g_free(widths);
    }
}

static char *format_line(const struct grid *grid, size_t first_cell, const size_t *widths,
                         const struct terminal *terminal) {
    static const char *const colours[] = {[GRID_BAD] = "\033[31m", [GRID_GOOD] = "\033[32m"};
    bool shorten = terminal->width > 0;
    GString *line = g_string_new(NULL);
    for (size_t i = 0; i < grid->count; i++) {
        if (widths[i] == 0) continue;
        g_autofree char *text =
            terminal_shorten(grid->cells->pdata[first_cell + i], shorten ? widths[i] : SIZE_MAX);
        size_t width = terminal_text_width(text);
        int padding = width < widths[i] ? (int)(widths[i] - width) : 0;
        int before = grid->columns[i].kind == GRID_FIGURE ? padding : 0;
        enum grid_tone tone = g_array_index(grid->tones, enum grid_tone, first_cell + i);
        const char *colour = terminal->styled ? colours[tone] : NULL;
        g_string_append_printf(line, "%*s%s%s%s%*s", before, "", colour ? colour : "", text,
                               colour ? "\033[0m" : "", padding - before + GAP, "");
    }
    return g_strchomp(g_string_free(line, FALSE));
}

void grid_print(const struct grid *grid, const struct terminal *terminal) {
    g_autofree size_t *widths = choose_widths(grid, terminal->width);
    for (size_t first = 0; first + grid->count <= grid->cells->len; first += grid->count) {
        g_autofree char *line = format_line(grid, first, widths, terminal);
        bool bold = first == 0 && terminal->styled;
        fprintf(terminal->out, "%s%s%s\n", bold ? "\033[1m" : "", line, bold ? "\033[0m" : "");
    }
}
