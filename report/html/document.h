// What every page of profiles is made of: markup with places for the styles, the data and the
// scripts, and blocks of JSON that the scripts read.
#ifndef CALLPROF_HTML_DOCUMENT_H
#define CALLPROF_HTML_DOCUMENT_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

#define OPEN_BLOCK(id) "<script type=\"application/json\" id=\"" id "\">"
#define CLOSE_BLOCK "</script>\n"

// Writes `markup` up to the place of its data, with the common styles and then `styles`. Returns
// the rest of it.
const char *document_begin(FILE *out, const char *markup, const char *styles);

void document_write_block(FILE *out, const char *id, const json_t *value);

// A number, or null for NOT_MEASURED.
json_t *document_amount(uint64_t amount);

// Writes a comma and then the same, for lists that are too long to build first.
void document_add_amount(FILE *out, uint64_t amount);

// Writes the block that page/profile.js starts from.
void document_describe(FILE *out, const json_t *description);

// Writes the rest, with the common scripts and then `scripts`, which end with NULL.
void document_end(FILE *out, const char *rest, const char *const *scripts);

#endif
