// The single calls of the HTML report. page/single_calls.js is the reader.
#ifndef CALLPROF_HTML_CALLS_H
#define CALLPROF_HTML_CALLS_H

#include <stdio.h>

#include "report/model/profile.h"

// Writes the blocks of the slowest calls, the timeline and its phases.
void html_calls_write(FILE *out, const struct profile *profile);

#endif
