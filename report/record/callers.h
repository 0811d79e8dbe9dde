// Finds who made the calls that were counted under --fast, from the places where they were counted.
#ifndef CALLPROF_CALLERS_H
#define CALLPROF_CALLERS_H

#include "report/record/catalog.h"

// NULL unless the record is of such a run. The catalog makes it, and must outlast it.
struct callers *callers_new(struct catalog *catalog, struct record_file *file);
void callers_free(struct callers *callers);  // accepts NULL

// The profile's id of the caller on the record's edge of this number. It need not have hooks.
uint32_t callers_find(struct callers *callers, uint32_t edge);

// Warns of the modules in which some callers that callers_find has given may be wrong.
void callers_warn(const struct callers *callers, struct profile *profile);

#endif
