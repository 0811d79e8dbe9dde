// One function's amounts in each of two profiles.
#ifndef CALLPROF_CHANGE_H
#define CALLPROF_CHANGE_H

#include "report/compare/matching.h"

enum metric { METRIC_NCALLS, METRIC_CCALLS, METRIC_TOTTIME, METRIC_CUMTIME, METRICS };

// Takes a column's name in the CSV or in the text table, in any letter case.
bool metric_parse(const char *name, enum metric *metric, GError **error);
// Its name in the CSV.
const char *metric_name(enum metric metric);

static inline bool metric_is_time(enum metric metric) {
    return metric == METRIC_TOTTIME || metric == METRIC_CUMTIME;
}

// Counts, and times in nanoseconds, of one side. All zeros where the function is absent.
struct amounts {
    uint64_t of[METRICS];
    guint functions;  // how many of the profile's rows were summed
    bool throttled;   // the amounts are then lower bounds
};

struct change {
    struct function function;  // as the new profile names it, unless it has vanished
    struct amounts sides[SIDES];
    bool selected;  // by the `match` of difference_new
};

// How far apart the two sides are, whichever is larger.
uint64_t change_size(const struct change *change, enum metric metric);

// "new", "vanished", or the empty text for a function of both profiles.
const char *change_status(const struct change *change);

#endif
