// Reads a record's timer tree into the profile.
#ifndef CALLPROF_RECORD_TIMERS_H
#define CALLPROF_RECORD_TIMERS_H

#include "report/model/profile.h"
#include "report/record/timeline.h"

// Sums all threads. A phase that is open counts up to the timeline's end and, unless its process is
// still running, gets a warning.
void timers_read(struct record_file *file, const struct timeline *timeline,
                 struct profile *profile);

#endif
