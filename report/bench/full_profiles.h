// Adds one untimed, fully hooked run of each job, and keeps its profile.
#ifndef CALLPROF_FULL_PROFILES_H
#define CALLPROF_FULL_PROFILES_H

#include "report/bench/runner.h"

// Each job that has not failed gets a profile folder inside `folder`, named after its row, which
// also holds profile.prof.
bool full_profiles_write(struct runner *runner, const char *folder, bool decimal_comma,
                         GError **error);

#endif
