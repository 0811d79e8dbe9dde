// One function's amounts in each of two profiles.
#ifndef CALLPROF_CHANGE_H
#define CALLPROF_CHANGE_H

#include "report/compare/matching.h"

// The metric is the measure that a difference is ordered and judged by: one of those IN_DIFF.
// Takes a column's name in the CSV or in the text table, in any letter case.
bool metric_parse(const char *name, enum measure *metric, GError **error);

// `tottime (default), cumtime, ...`. The caller frees it.
char *metrics_describe(enum measure usual);

// Counts, and times in nanoseconds, of one side. All zeros where the function is absent.
struct amounts {
    uint64_t of[MEASURES];
    guint functions;  // how many of the profile's rows were summed
    bool throttled;   // the amounts are then lower bounds
};

struct change {
    struct function function;  // as the new profile names it, unless it has vanished
    struct amounts sides[SIDES];
    bool selected;  // by the `match` of difference_new
};

// How far apart the two sides are, whichever is larger; NOT_MEASURED if either is.
uint64_t change_size(const struct change *change, enum measure metric);

// Whether no profile that has the function counted its calls. Only samples then show that it ran,
// so it can be new or vanish by chance.
bool change_is_uncounted(const struct change *change);

// "new", "vanished", or the empty text for a function of both profiles.
const char *change_status(const struct change *change);

#endif
