// A table as it stands, or turned on its side, where many columns become many rows.
#ifndef CALLPROF_BENCH_TABLE_VIEW_H
#define CALLPROF_BENCH_TABLE_VIEW_H

#include "report/base/grid.h"

struct table_view {
    struct grid_contents grid;
    bool turned;
    size_t rows, columns;  // of the view, titles included
};

static inline struct table_view table_view_of(struct grid_contents grid, bool turned) {
    return (struct table_view){grid, turned, turned ? grid.column_count : grid.row_count,
                               turned ? grid.row_count : grid.column_count};
}

// Among the grid's cells.
static inline size_t table_view_index(const struct table_view *view, size_t row, size_t column) {
    size_t width = view->grid.column_count;
    return view->turned ? column * width + row : row * width + column;
}

static inline const char *table_view_text(const struct table_view *view, size_t row,
                                          size_t column) {
    // The corner's title is that of the grid's first column.
    if (view->turned && row == 0 && column == 0) return "";
    return view->grid.cells[table_view_index(view, row, column)];
}

#endif
