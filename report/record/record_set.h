// Reads several records into one profile, so that a damaged one costs only its own calls.
#ifndef CALLPROF_RECORD_SET_H
#define CALLPROF_RECORD_SET_H

#include "report/model/profile.h"
#include "symbolizer/symbolizer.h"

// Adds record number `index` to `profile`. It may be called more than once for each.
typedef bool record_set_reader(guint index, struct profile *profile, void *context, GError **error);

// The profile of `count` records, with a warning of those that could not be read. If none of them
// could, NULL and the first one's error.
struct profile *record_set_collect(guint count, record_set_reader *read, void *context,
                                   GError **error);

// The same for files. Those that could not be read are taken out of `paths`.
struct profile *record_set_read(GPtrArray *paths, struct symbolizer *symbolizer, GError **error);

// Warns that `count` records could not be read, the first of them because of `cause`.
void record_set_warn(struct profile *profile, guint count, const GError *cause);

#endif
