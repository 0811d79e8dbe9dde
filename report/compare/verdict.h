// Words a gate's verdict, with its offenders grouped by their cause.
#ifndef CALLPROF_COMPARE_VERDICT_H
#define CALLPROF_COMPARE_VERDICT_H

#include "report/compare/gate.h"

// How many spaces a line is indented by, for each level that it lies below another.
enum { VERDICT_INDENT = 2 };

// The lines (char *), of which the first says whether the gate passed.
GPtrArray *verdict_describe(const struct difference *difference, const struct gate *gate);

#endif
