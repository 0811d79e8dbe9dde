// Says why a comparison of two profiles may mislead.
#ifndef CALLPROF_CAVEATS_H
#define CALLPROF_CAVEATS_H

#include "report/compare/difference.h"

// Whole sentences (char *). `difference` still holds the change of every function.
GPtrArray *caveats_list(const struct difference *difference);

// "old" or "new".
const char *side_name(enum side side);

#endif
