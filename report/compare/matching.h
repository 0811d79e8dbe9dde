// Decides which functions of two profiles are the same, though addresses and folders differ.
#ifndef CALLPROF_MATCHING_H
#define CALLPROF_MATCHING_H

#include "report/model/table.h"

enum side { OLD, NEW, SIDES };

static inline const char *side_name(enum side side) {
    return side == OLD ? "old" : "new";
}

// Stands for all the nameless functions of a module that has been rebuilt.
#define UNNAMED_FUNCTIONS "(unnamed functions)"

// One row of either table.
struct member {
    enum side side;
    const struct row *row;
    // What it is matched by. That is its own function, unless only the other profile has its name.
    const struct function *function;
    const char *signature, *module, *file;
    bool pooled;  // among the UNNAMED_FUNCTIONS
    guint group;  // members of one group, on either side, are the same function
};

// Returns a struct member for every row of both tables, in order of group. `module_pairs` is from
// module_pairs_find.
GArray *matching_find(struct table *const tables[SIDES], GHashTable *module_pairs);

#endif
