// Tells whether a FUNC could be called in a running process, even if it has not been yet.
#ifndef CALLPROF_LOADED_FUNCS_H
#define CALLPROF_LOADED_FUNCS_H

#include <glib.h>

#include "symbolizer/symbolizer.h"

// Fails, with near names, unless `func` matches a function in a file that `pid` or a descendant has
// loaded.
bool loaded_funcs_check(int32_t pid, const char *func, struct symbolizer *symbolizer,
                        GError **error);

#endif
