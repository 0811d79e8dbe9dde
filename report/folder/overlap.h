// Runs that use one folder at the same time, as do ranks whose variables do not tell them apart.
// The first to end replaces the earlier profile, and tells the rest, which then add to it.
//
// Call both functions under the folder's lock.
#ifndef CALLPROF_OVERLAP_H
#define CALLPROF_OVERLAP_H

#include <stdbool.h>

// Whether the profile in `folder` comes from a run that overlaps, directly or through others, with
// the one whose records are in `own_records`.
bool overlap_has_written(const char *folder, const char *own_records);

// Tells the other runs in `folder` that this one has written its profile.
void overlap_tell_others(const char *folder, const char *own_records);

#endif
