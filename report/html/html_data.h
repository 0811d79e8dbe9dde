// The profile as the HTML report carries it. page/profile.js is the reader.
#ifndef CALLPROF_HTML_DATA_H
#define CALLPROF_HTML_DATA_H

#include <jansson.h>

#include "report/formats/format.h"

enum {
    // Lighter paths go to marked leaves. This is room for all that two processes record.
    HTML_MOST_PATHS = 262144,
};

// Writes <script> elements of JSON: one that describes the run, and one for each table and each
// tree of paths, so that a browser parses only those that it shows.
bool html_data_write(FILE *out, const struct report *report, GError **error);

// The rest are parts of that, for other pages.

// An element of the description's `functions`.
json_t *html_data_function(const struct function *function);

// A block for each thread, numbered from `first`. `ids` has the page's id for each of the profile's
// functions, or is NULL if they are the same.
bool html_data_write_paths(FILE *out, const struct profile *profile, uint32_t first,
                           const guint *ids, GError **error);

#endif
