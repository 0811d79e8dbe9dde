// Says how far a profile can be trusted, from its stored warnings and those that its run implies.
#ifndef CALLPROF_DOUBTS_H
#define CALLPROF_DOUBTS_H

#include "report/model/profile.h"

// A new array of struct warning, in the order in which they are shown.
GArray *profile_all_warnings(const struct profile *profile);

static inline const struct warning *warning_at(const GArray *warnings, guint index) {
    return &g_array_index(warnings, struct warning, index);
}

// Whether a warning casts doubt on any of `doubts`, a set of enum doubt. What the user chose to
// leave out is no warning: see `throttle` and `only` in struct run.
bool profile_doubts(const struct profile *profile, unsigned doubts);

// Whether it was taken with --fast.
bool run_is_fast(const struct run *run);

// Whether --fast took so few samples that a function's share can be ten points off.
bool run_is_too_short(const struct run *run);

#endif
