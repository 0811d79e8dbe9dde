// Reads a CSV file for tests, failing on anything that is not RFC 4180. It lasts until the test
// ends.
#ifndef CALLPROF_TESTS_CSV_TABLE_H
#define CALLPROF_TESTS_CSV_TABLE_H

#include <glib.h>
#include <stdint.h>

struct csv_table {
    GPtrArray *cells;  // row by row, the header first
    int columns;
    int rows;  // without the header; row 0 is the first below it
};

struct csv_table csv_table_parse(const char *text, char separator);
struct csv_table csv_table_read(const char *path);

const char *csv_cell(struct csv_table table, int row, const char *column);
uint64_t csv_count(struct csv_table table, int row, const char *column);
uint64_t csv_nanoseconds(struct csv_table table, int row, const char *column);

// These fail the test unless exactly one row has that `func`, or that `caller` and `callee`.
int csv_function_row(struct csv_table table, const char *func);
int csv_edge_row(struct csv_table table, const char *caller, const char *callee);

#endif
