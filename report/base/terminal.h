// Makes text safe for a terminal and fits it to the width.
#ifndef CALLPROF_TERMINAL_H
#define CALLPROF_TERMINAL_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

struct terminal {
    FILE *out;
    size_t width;  // in columns; 0 for a pipe or a file, where nothing is cut or wrapped
    bool styled;   // escape sequences are welcome
};

struct terminal terminal_for(FILE *out);

// The functions that return text return a new copy.

// Without control characters, and with \xNN for bytes that are not UTF-8.
char *terminal_clean(const char *text);

// The columns that clean text takes up.
size_t terminal_text_width(const char *text);

// Clean text, with its middle replaced by `..` if it is wider than `width`.
char *terminal_shorten(const char *text, size_t width);

// Prints a cleaned line, wrapped to the width.
void terminal_print(const struct terminal *terminal, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
