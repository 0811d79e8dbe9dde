// Turns the records that a folder holds into its profile.
#ifndef CALLPROF_UNFINISHED_H
#define CALLPROF_UNFINISHED_H

#include "report/model/profile.h"

// Whether no process writes to any of `records` (paths) any more.
bool unfinished_has_ended(const GPtrArray *records);

// Writes `profile`, which was read from `records`, into `folder`, and only then removes the
// records. It is for the caller to know that their processes have ended.
bool unfinished_finish(const char *folder, const GPtrArray *records, const struct profile *profile,
                       bool decimal_comma, GError **error);

#endif
