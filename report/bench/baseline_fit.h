// Checks, before anything is run, that a baseline has something to say about a plan.
#ifndef CALLPROF_BASELINE_FIT_H
#define CALLPROF_BASELINE_FIT_H

#include "report/bench/results.h"

// False if no cell could be compared, or if the times cover other parts of the run. Lesser
// differences are added to `warnings` (char *). `name` is the baseline's, for both.
bool baseline_check_fit(const struct results *baseline, const char *name,
                        const struct results *planned, GPtrArray *warnings, GError **error);

#endif
