// What activity.h does for timed calls, for hooks that only count. Those know no open calls to
// start from, so every counter is read.
#ifndef CALLPROF_COUNTED_CALLS_H
#define CALLPROF_COUNTED_CALLS_H

#include "preload/shared/record_layout.h"

// What a thread's counters held at the last look. NULL before the first.
struct seen_calls;

// Adds what a thread has counted since the last look. False when memory ran out. Call it under the
// lock, during an update of the totals.
bool counted_calls_add_to_totals(const struct record_thread *owner, struct seen_calls **seen);

#endif
