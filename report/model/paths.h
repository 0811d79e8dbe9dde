// Ranks the call paths of all threads, heaviest first, so that any leading part of the ranking is
// itself a set of trees that accounts for every call and nanosecond.
#ifndef CALLPROF_MODEL_PATHS_H
#define CALLPROF_MODEL_PATHS_H

#include "report/model/profile.h"

struct path_weight {
    uint64_t ncalls, time_ns;
    EACH_PATH_MEASURE(MEASURE_MEMBER)
};

struct ranked_path {
    uint32_t thread;
    struct path path;              // its parent is an index into the ranking
    struct path_weight inclusive;  // the path and all below it
};

// What all the paths of a thread add up to.
struct path_weight paths_total(const struct thread *thread);

// A new array of struct ranked_path by falling inclusive time. A parent precedes its children.
GArray *paths_rank(const struct profile *profile);

// Gives threads that have no paths those of `ranking`, which may be any leading part of one. What
// is missing from it goes to marked leaves. `totals` holds paths_total for each thread. Threads and
// parents must be in range. False when the weights or parents contradict one another.
bool paths_restore(struct profile *profile, const GArray *ranking,
                   const struct path_weight *totals);

#endif
