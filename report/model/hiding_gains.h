// Gives functions the self time that they gain from hidden ones, where no path says on which edge.
#ifndef CALLPROF_HIDING_GAINS_H
#define CALLPROF_HIDING_GAINS_H

#include "report/model/profile.h"

// Each of `gains` is a struct edge with no caller, which holds self time for its callee. Leaves
// `edges` combined, and `gains` spent.
void gains_add(GArray *edges, GArray *gains);

#endif
