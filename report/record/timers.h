// Reads a record's timer tree into the profile.
#ifndef CALLPROF_RECORD_TIMERS_H
#define CALLPROF_RECORD_TIMERS_H

#include "report/model/profile.h"
#include "report/record/timebase.h"

// The threads' struct record_timer_tally, with an open phase counted up to the timebase's end.
GArray *timers_copy(struct record_file *file, const struct timebase *timebase);

// Sums all threads. A phase that is open gets a warning, unless its process is still running.
void timers_add(const GArray *tallies, struct record_file *file, const struct timebase *timebase,
                struct profile *profile);

#endif
