// What reports say of a profile taken with --fast: its samples, and which calls were counted.
#ifndef CALLPROF_SAMPLE_NOTES_H
#define CALLPROF_SAMPLE_NOTES_H

#include "report/model/table.h"

// A new array of sentences, each for a line of its own. `whole` is the table of the whole profile.
GPtrArray *sample_notes_new(const struct table *whole);

// `12 calls`; `12 counted calls` where some functions have no count; or `no calls counted`. The
// caller frees it.
char *describe_total_calls(const struct table *table);

#endif
