// What reports say of a profile taken with --fast: its samples, and which calls were counted.
#ifndef CALLPROF_SAMPLE_NOTES_H
#define CALLPROF_SAMPLE_NOTES_H

#include "report/model/table.h"

// `notes` are struct note, and `whole` is the table of the whole profile.
void sample_notes_add(GArray *notes, const struct table *whole);

// `12 calls`; `12 counted calls` where some functions have no count; or `no calls counted`. The
// caller frees it.
char *describe_total_calls(const struct table *table);

// What NO_FUNCTION is called in a list of callers.
const char *describe_no_caller(const struct run *run);

#endif
