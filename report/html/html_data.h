// The profile as the HTML report carries it. page/profile.js is the reader.
#ifndef CALLPROF_HTML_DATA_H
#define CALLPROF_HTML_DATA_H

#include "report/formats/format.h"

enum {
    // Lighter paths go to marked leaves. This is room for all that two processes record.
    HTML_MOST_PATHS = 262144,
    // For the tables of all threads, and again for those of all sections. The slowest come first.
    HTML_MOST_EDGES = 1000000,
};

// Writes <script> elements of JSON: one that describes the run, and one for each table and each
// tree of paths, so that a browser parses only those that it shows.
bool html_data_write(FILE *out, const struct report *report, GError **error);

#endif
