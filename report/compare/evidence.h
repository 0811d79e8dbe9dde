// Says whether two profiles can bear a gate's verdict. docs/diff.md states the rules.
#ifndef CALLPROF_COMPARE_EVIDENCE_H
#define CALLPROF_COMPARE_EVIDENCE_H

#include "report/compare/difference.h"

// Fails, with the reason, if they can bear none.
bool evidence_allows_verdict(const struct difference *difference, GError **error);

// Fails if a rise could hide in what the new profile does not show. One that it does show stands.
bool evidence_allows_pass(const struct difference *difference, GError **error);

#endif
