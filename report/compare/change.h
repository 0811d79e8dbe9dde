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
    uint64_t of[ROW_MEASURES];
    struct percentile judged;  // the metric with its bounds, if it is a length
    guint functions;           // how many of the profile's rows were summed
    bool throttled;            // the amounts are then lower bounds
};

// The group of the caller of calls that have none.
enum { NO_GROUP = 0 };

struct change {
    struct function function;  // as the new profile names it, unless it has vanished
    struct amounts sides[SIDES];
    guint group;         // in which the function was matched
    guint caller_group;  // where the change is of one caller's calls of it
    bool selected;       // by the `match` of difference_new
    bool within_error;   // see sampling_error_covers
};

// How far apart the two sides are, whichever is larger; NOT_MEASURED if either is.
uint64_t change_size(const struct change *change, enum measure metric);

// Puts an array of struct change in order, largest first. Ties keep their order.
void changes_sort(GArray *changes, enum measure metric);

// Whether no profile that has the function counted its calls. Only samples then show that it ran,
// so it can be new or vanish by chance.
bool change_is_uncounted(const struct change *change);

// "new", "vanished", or the empty text for a function of both profiles.
const char *change_status(const struct change *change);

#endif
