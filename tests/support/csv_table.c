// Reads CSV files for tests.
#include "tests/support/csv_table.h"

#include <check.h>
#include <stdbool.h>

#include "tests/support/shell.h"

static const char *read_field(const char **cursor, char separator) {
    GString *field = g_string_new(NULL);
    const char *at = *cursor;
    if (*at == '"') {
        for (at++; *at != '"' || *++at == '"'; at++) {
            if (!*at) ck_abort_msg("a quote is never closed");
            g_string_append_c(field, *at);
        }
    } else {
        for (; *at && *at != separator && *at != '\r'; at++) g_string_append_c(field, *at);
    }
    *cursor = at;
    return keep(g_string_free(field, FALSE));
}

struct csv_table csv_table_parse(const char *text, char separator) {
    struct csv_table table = {.cells = g_ptr_array_new(), .rows = -1};
    keep((char *)table.cells);
    if (g_str_has_prefix(text, "\xef\xbb\xbf")) text += 3;
    while (*text) {
        g_ptr_array_add(table.cells, (char *)read_field(&text, separator));
        if (*text == separator) {
            text++;
            continue;
        }
        ck_assert_msg(g_str_has_prefix(text, "\r\n"), "a row does not end in CRLF: %.80s", text);
        text += 2;
        if (++table.rows == 0) table.columns = (int)table.cells->len;
        ck_assert_int_eq(table.cells->len, (intmax_t)(table.rows + 1) * table.columns);
    }
    ck_assert_msg(table.rows >= 0, "the table has no header");
    return table;
}

struct csv_table csv_table_read(const char *path) {
    return csv_table_parse(read_file(path), ',');
}

const char *csv_cell(struct csv_table table, int row, const char *column) {
    guint index = 0;
    bool found = g_ptr_array_find_with_equal_func(table.cells, column, g_str_equal, &index);
    if (!found || (int)index >= table.columns || row >= table.rows) {
        ck_abort_msg("the table has no '%s' in row %d", column, row);
    }
    return table.cells->pdata[(row + 1) * table.columns + index];
}

static uint64_t whole_number(const char *text) {
    guint64 number = 0;
    ck_assert_msg(g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, &number, NULL),
                  "'%s' is not a number", text);
    return number;
}

uint64_t csv_count(struct csv_table table, int row, const char *column) {
    return whole_number(csv_cell(table, row, column));
}

uint64_t csv_nanoseconds(struct csv_table table, int row, const char *column) {
    g_auto(GStrv) parts = g_strsplit_set(csv_cell(table, row, column), ".,", -1);
    ck_assert(g_strv_length(parts) == 2 && strlen(parts[1]) == 9);
    return whole_number(parts[0]) * 1000000000 + whole_number(parts[1]);
}

// `caller` is NULL in a table of functions.
static int find_row(struct csv_table table, const char *caller, const char *name) {
    int found = -1;
    for (int row = 0; row < table.rows; row++) {
        if (caller && !g_str_equal(csv_cell(table, row, "caller"), caller)) continue;
        if (!g_str_equal(csv_cell(table, row, caller ? "callee" : "func"), name)) continue;
        ck_assert_msg(found < 0, "'%s' has several rows", name);
        found = row;
    }
    ck_assert_msg(found >= 0, "'%s' has no such row", name);
    return found;
}

int csv_function_row(struct csv_table table, const char *func) {
    return find_row(table, NULL, func);
}

int csv_edge_row(struct csv_table table, const char *caller, const char *callee) {
    return find_row(table, caller, callee);
}
