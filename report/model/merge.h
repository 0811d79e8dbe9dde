// Adds one profile to another.
#ifndef CALLPROF_MERGE_H
#define CALLPROF_MERGE_H

#include "report/model/profile.h"

// Processes, threads and sections are appended; equal functions and timers become one; the run's
// counts and its wall time add up. Unlike clocks or throttling leave a warning in `sum`.
void profile_merge(struct profile *sum, const struct profile *part);

#endif
