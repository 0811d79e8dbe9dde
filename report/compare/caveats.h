// Says why a comparison of two profiles may mislead.
#ifndef CALLPROF_CAVEATS_H
#define CALLPROF_CAVEATS_H

#include "report/compare/change.h"

// Whole sentences (char *). `changes` holds the struct change of every function, selected or not.
GPtrArray *caveats_list(const struct profile *const profiles[SIDES], const GArray *changes);

#endif
