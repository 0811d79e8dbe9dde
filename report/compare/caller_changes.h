// What changed between two profiles for each pair of a caller and a callee.
#ifndef CALLPROF_COMPARE_CALLER_CHANGES_H
#define CALLPROF_COMPARE_CALLER_CHANGES_H

#include "report/compare/difference.h"

// A new array with a struct change for each pair of either profile, largest change first. Its
// function and group are the callee's, and its amounts are those of callers.csv. With
// `selected_only`, it has only the callees that the difference selects.
GArray *caller_changes_new(const struct difference *difference, bool selected_only);

#endif
