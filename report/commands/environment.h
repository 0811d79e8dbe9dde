// What the command takes from CALLPROF_* variables.
#ifndef CALLPROF_ENVIRONMENT_H
#define CALLPROF_ENVIRONMENT_H

#include <glib.h>

#include "symbolizer/symbolizer.h"

// Whether a variable such as CALLPROF_QUIET is 1, yes, on or true.
bool environment_flag(const char *name);

// A symbolizer that asks debuginfod servers only under CALLPROF_DEBUGINFOD=1.
struct symbolizer *symbolizer_from_environment(void);

#endif
