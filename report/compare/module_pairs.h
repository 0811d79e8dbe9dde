// Decides which module of one profile is which of another, when their names differ.
#ifndef CALLPROF_MODULE_PAIRS_H
#define CALLPROF_MODULE_PAIRS_H

#include "report/model/table.h"

// Maps the name of each module that only `old` has to the module that took its place in `new`, if
// one did. The names belong to the profiles.
GHashTable *module_pairs_find(const struct table *old, const struct table *new);

#endif
