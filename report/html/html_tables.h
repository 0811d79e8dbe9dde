// The function tables of the HTML report, as edges and lengths. page/tables.js is the reader.
#ifndef CALLPROF_HTML_TABLES_H
#define CALLPROF_HTML_TABLES_H

#include "report/formats/format.h"

enum {
    // For the tables of all threads, and again for those of all sections. The slowest come first.
    HTML_MOST_EDGES = 1000000,
};

// Writes a block for the whole run, and one for each thread and section that there is room for.
void html_tables_write(FILE *out, const struct report *report, const struct table *whole);

#endif
