// The baseline: results as versioned JSON. docs/bench.md describes it.
#ifndef CALLPROF_BASELINE_H
#define CALLPROF_BASELINE_H

#include <jansson.h>
#include <stdio.h>

#include "report/bench/results.h"

#define BASELINE_FORMAT "callprof-bench"

enum {
    BASELINE_VERSION = 1,
    // What the parser accepts. jansson also refuses nesting deeper than 2,048.
    BASELINE_MOST_BYTES = 64 << 20,
    BASELINE_MOST_VALUES = 2 * 1000 * 1000,
    BASELINE_MOST_ROWS = 100000,
    BASELINE_MOST_COLUMNS = 1000,
    BASELINE_MOST_SECONDS = 1000 * 1000 * 1000,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// `bytes` may hold anything. Every time in the result is finite and not negative. The error's
// message follows the file's name: `is damaged: ...`.
struct results *baseline_parse(const char *bytes, size_t size, GError **error);

// The error for a missing file says how to create one.
struct results *baseline_read(const char *path, GError **error);

// A new document, whose `rows` are in the order of the results'.
json_t *baseline_document(const struct results *results);
json_t *baseline_row(const struct result_row *row, const GPtrArray *labels);

// The caller checks `out` for write errors.
void baseline_print(FILE *out, const json_t *document);

#endif
