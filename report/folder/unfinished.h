// Turns the records that a folder holds into its profile.
#ifndef CALLPROF_UNFINISHED_H
#define CALLPROF_UNFINISHED_H

#include "report/model/profile.h"
#include "symbolizer/symbolizer.h"

// The paths (char *) of the entries of `folder` that end in `suffix` and are not hidden, with
// numbers in their names in rising order. NULL on failure.
GPtrArray *folder_list(const char *folder, const char *suffix, GError **error);

// One profile of all `records` (paths). NULL on failure.
struct profile *unfinished_read(const GPtrArray *records, struct symbolizer *symbolizer,
                                GError **error);

// Writes `profile`, which was read from `records`, into `folder`, and only then removes the
// records. It is for the caller to know that their processes have ended.
bool unfinished_finish(const char *folder, const GPtrArray *records, const struct profile *profile,
                       bool decimal_comma, GError **error);

#endif
