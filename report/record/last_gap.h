// The wait in the gap that a thread is still in when its record is read. No hook has charged it.
#ifndef CALLPROF_LAST_GAP_H
#define CALLPROF_LAST_GAP_H

#include "report/record/timebase.h"

// Looks at a running thread through /proc. False if it is gone. `earlier` is a sighting of the same
// thread, or is all 0.
bool last_gap_sight(const struct record_header *header, int32_t pid,
                    const struct record_thread *thread, const struct record_sighting *earlier,
                    struct record_sighting *sighting);

// Only the waited and preempted ticks are set. `now` is by the thread's clock, and `past` is the
// tally of its innermost open call.
struct record_tally last_gap_wait(const struct timebase *timebase,
                                  const struct record_thread *thread, uint64_t now,
                                  const struct record_tally *past);

#endif
