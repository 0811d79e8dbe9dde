// Finds who made the calls that were counted under --fast, from the places where they were counted.
#ifndef CALLPROF_CALLERS_H
#define CALLPROF_CALLERS_H

#include "report/record/catalog.h"
#include "symbolizer/inlined.h"

// NULL unless the record is of such a run. The catalog makes it, and must outlast it.
struct callers *callers_new(struct catalog *catalog, struct record_file *file);
void callers_free(struct callers *callers);  // accepts NULL

// The profile's id of the caller on the record's edge of this number. It need not have hooks.
uint32_t callers_find(struct callers *callers, uint32_t edge);

// Fills `ids` with the profile's ids of the functions with hooks that are inlined at `offset`,
// innermost first, and returns how many. Inlined functions without hooks get no rows.
size_t callers_inlined_at(struct callers *callers, struct symbolizer_module *module,
                          uint64_t offset, uint32_t ids[MOST_INLINED_FRAMES]);

// Warns of the modules in which some callers that callers_find has given may be wrong.
void callers_warn(const struct callers *callers, struct profile *profile);

#endif
