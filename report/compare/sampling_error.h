// Says how far apart two times from --fast can be through the chance of sampling alone.
#ifndef CALLPROF_COMPARE_SAMPLING_ERROR_H
#define CALLPROF_COMPARE_SAMPLING_ERROR_H

#include "report/compare/difference.h"

// A difference of up to this many standard errors is taken for chance.
enum { SAMPLING_ERRORS = 3 };

// The time that one sample stands for in a side's totals of `metric`, on average. It is 0 for a
// count, and for a profile that was not taken with --fast.
double sampling_step_ns(const struct difference *difference, enum side side, enum measure metric);

// Whether the difference's metric differs between the sides, but by no more than that.
bool sampling_error_covers(const struct difference *difference, const struct change *change);

#endif
