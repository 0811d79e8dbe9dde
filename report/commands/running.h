// Loads the profile that `callprof report --pid` asks for.
#ifndef CALLPROF_RUNNING_H
#define CALLPROF_RUNNING_H

#include "report/model/view.h"

// Fails if one of the view's FUNCs is in no code that the process or its descendants have loaded.
bool running_check_funcs(int32_t pid, const struct view *view, GError **error);

// The profile so far if `window_ns` is 0. Otherwise waits that long, or until SIGINT or the end of
// the process, and gives only what happened meanwhile. NULL on failure.
struct profile *running_load(int32_t pid, uint64_t window_ns, GError **error);

#endif
