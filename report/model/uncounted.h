// Calls that no hook counted, which a profile taken with --fast has beside those that one did.
#ifndef CALLPROF_UNCOUNTED_H
#define CALLPROF_UNCOUNTED_H

#include "report/model/profile.h"

// Whether the edges are from a run whose hooks kept no stack, so that its paths have no counts.
bool edges_lack_stacks(const GArray *edges);

// The set of the ids of the functions that a counted edge leads to.
GHashTable *edges_counted_callees(const GArray *edges);

// Arithmetic on edges that lack stacks can leave a 0 where nothing is known. This empties those
// again. `counted` is what edges_counted_callees gave beforehand.
void edges_blank_uncounted(GArray *edges, GHashTable *counted);

// In every thread, for a reader that must have a number.
void profile_zero_uncounted(struct profile *profile);

#endif
