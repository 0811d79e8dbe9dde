// The records that a `callprof run` has left, because it was killed or could not write its profile.
#ifndef CALLPROF_REMAINS_H
#define CALLPROF_REMAINS_H

#include <glib.h>
#include <stdbool.h>

// Whether `folder` holds a launch's records, and does not tell its whole story by them alone.
bool remains_are_in(const char *folder);

// The paths (char *) of all those records, wherever they lie. If some may be missing, `*loss`
// becomes a sentence that says why, which the caller frees.
GPtrArray *remains_list(const char *folder, char **loss);

#endif
