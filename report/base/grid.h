// A table of text in aligned columns, fitted to a terminal.
#ifndef CALLPROF_GRID_H
#define CALLPROF_GRID_H

#include "report/base/terminal.h"

enum grid_column_kind {
    GRID_FIGURE,  // aligned to the right, and never shortened
    GRID_NAME,    // shortened when the terminal is narrow
    GRID_DETAIL,  // shortened too, or left out; also left out when all its cells are empty
};

// What a cell's colour says. Its words must say the same.
enum grid_tone { GRID_PLAIN, GRID_BAD, GRID_GOOD };

struct grid_column {
    const char *title;
    enum grid_column_kind kind;
};

// `columns` must outlive the grid.
struct grid *grid_new(const struct grid_column *columns, size_t count);
void grid_free(struct grid *grid);

typedef struct grid Grid;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

// Cells are added row by row, and cleaned of control characters. grid_take frees its text.
void grid_add(struct grid *grid, const char *text);
void grid_take(struct grid *grid, char *text);
// Colours the cell that was added last.
void grid_set_tone(struct grid *grid, enum grid_tone tone);

// For writers of other layouts. The cells run row by row, and the titles are the first row.
struct grid_contents {
    const struct grid_column *columns;
    size_t column_count, row_count;
    char *const *cells;
    const enum grid_tone *tones;
};

struct grid_contents grid_contents(const struct grid *grid);

void grid_print(const struct grid *grid, const struct terminal *terminal);

#endif
