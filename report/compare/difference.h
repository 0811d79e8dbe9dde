// What changed between two profiles, function by function.
#ifndef CALLPROF_DIFFERENCE_H
#define CALLPROF_DIFFERENCE_H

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

struct difference {
    const struct profile *profiles[SIDES];  // must outlive the difference
    enum metric metric;
    const char *match;  // may be NULL
    GArray *changes;    // struct change: those selected, largest change in `metric` first
    // Of all functions, selected or not. Its cumtime is its tottime: all the time there is.
    struct change whole;
    GPtrArray *renames;   // char *: `app-old with app-new`
    GPtrArray *warnings;  // char *: whole sentences on why the comparison may mislead
};

// `match` selects functions as in a view, and must outlive the result.
struct difference *difference_new(const struct profile *old, const struct profile *new,
                                  enum metric metric, const char *match);
void difference_free(struct difference *difference);

typedef struct difference Difference;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Difference, difference_free)

static inline const struct change *difference_change(const struct difference *difference,
                                                     guint index) {
    return &g_array_index(difference->changes, struct change, index);
}

// How far apart the two sides are, whichever is larger.
uint64_t change_size(const struct change *change, enum metric metric);

// "new", "vanished", or the empty text for a function of both profiles.
const char *change_status(const struct change *change);

#endif
