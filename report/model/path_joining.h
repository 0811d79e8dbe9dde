// Tidies a thread's call paths after functions have been hidden, or found to be one.
#ifndef CALLPROF_PATH_JOINING_H
#define CALLPROF_PATH_JOINING_H

#include "report/model/profile.h"

// Sums the children of each path that have the same function, in place. A path for which
// `joins_parent` is set gives its parent its time and its children, and its calls are dropped.
// `joins_parent` may be NULL.
void paths_join(GArray *paths, const bool *joins_parent);

#endif
