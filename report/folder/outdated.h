// Keeps an earlier profile from passing for that of a run which left none. The mark is made before
// the run, so that it is there however the run ends.
#ifndef CALLPROF_OUTDATED_H
#define CALLPROF_OUTDATED_H

#include "report/model/profile.h"

// Does nothing if `folder` holds no profile.
void outdated_mark(const char *folder);

// For a folder that has just got a new profile.
void outdated_clear(const char *folder);

// Warns if the folder of `store`, from which `profile` was read, is marked.
void outdated_warn(const char *store, struct profile *profile);

#endif
