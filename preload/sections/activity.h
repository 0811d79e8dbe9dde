// Finds which of a thread's tallies have changed, with no help from the hooks and without reading
// them all. Use it under the lock.
//
// An edge changes only while its caller is running. A function that runs was either open at the
// last look, or has been called since, which changed an edge that leads to it. So a look starts
// from the functions that were open, and follows the edges that changed. The thread does not stop
// meanwhile, so each function found to be active is looked at the next time too.
#ifndef CALLPROF_ACTIVITY_H
#define CALLPROF_ACTIVITY_H

#include "preload/tables/thread.h"

// Adds to the totals what the thread's tallies have gained since the last look. Call it within an
// update of the totals. False when memory ran out; a later look then makes up for it.
bool activity_add_to_totals(struct thread_tables *tables);

// Does the part of the next look that takes memory. Call it within an update too, and not under
// --fast.
void activity_prepare(struct thread_tables *tables);

// For a call that opens with no count to show for it.
void activity_note_running(struct thread_tables *tables, uint32_t function);

#endif
