// What changed between two profiles, function by function.
#ifndef CALLPROF_DIFFERENCE_H
#define CALLPROF_DIFFERENCE_H

#include "report/compare/change.h"

struct difference {
    const struct profile *profiles[SIDES];  // must outlive the difference
    enum measure metric;
    const char *match;     // may be NULL
    GArray *changes;       // struct change: those selected, largest change in `metric` first
    GArray *all;           // struct change: selected or not, in order of group
    guint *groups[SIDES];  // for each function's id; NO_GROUP if it has no row
    // Of all functions, selected or not. Its cumtime is its tottime: all the time there is.
    struct change whole;
    GPtrArray *renames;   // char *: `app-old with app-new`
    GPtrArray *warnings;  // char *: whole sentences on why the comparison may mislead
};

// `match` selects functions as in a view, and must outlive the result.
struct difference *difference_new(const struct profile *old, const struct profile *new,
                                  enum measure metric, const char *match);
void difference_free(struct difference *difference);

typedef struct difference Difference;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Difference, difference_free)

static inline const struct change *difference_change(const struct difference *difference,
                                                     guint index) {
    return &g_array_index(difference->changes, struct change, index);
}

static inline const struct change *difference_group(const struct difference *difference,
                                                    guint group) {
    return &g_array_index(difference->all, struct change, group - 1);
}

// The caller in a change from caller_changes_new. Calls that had none get a stand-in.
struct function difference_caller(const struct difference *difference, const struct change *pair);

#endif
