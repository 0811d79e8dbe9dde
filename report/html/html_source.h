// The times by line of the HTML report, with the source around them. page/source.js is the reader.
#ifndef CALLPROF_HTML_SOURCE_H
#define CALLPROF_HTML_SOURCE_H

#include "report/formats/format.h"

// Writes their block. Returns whether that holds any source text.
bool html_source_write(FILE *out, const struct report *report, const struct table *whole);

#endif
