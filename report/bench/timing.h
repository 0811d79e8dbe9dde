// Reads one run's time for a column out of its profile.
#ifndef CALLPROF_TIMING_H
#define CALLPROF_TIMING_H

#include "report/model/profile.h"

struct timing {
    bool ran;
    double time_ns;
    double overhead_ns;  // the hooks' estimated part of it
};

// `within` lists FUNCs that were made sections. If it is not empty, only what all threads did
// during those sections counts, once even where they overlap.

// The time from entering a function that `func` matches until leaving it, summed over threads.
// What they spend in one another counts once.
struct timing timing_of_func(const struct profile *profile, const char *func, char *const *within);

// `command_ns` is how long the command ran.
struct timing timing_of_total(const struct profile *profile, uint64_t command_ns,
                              char *const *within);

#endif
