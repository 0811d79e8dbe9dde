// Takes hidden functions out of the lengths, the slowest calls and the timeline.
#ifndef CALLPROF_HIDING_CALLS_H
#define CALLPROF_HIDING_CALLS_H

#include "report/model/profile.h"

// Goes by each function's `hidden`. The calls of the other functions keep their times.
void hiding_drop_calls(struct profile *profile);

#endif
