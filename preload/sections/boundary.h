// Brings the totals up to this moment, without stopping the threads. Use it under the lock.
#ifndef CALLPROF_BOUNDARY_H
#define CALLPROF_BOUNDARY_H

#include "preload/tables/thread.h"

// False when memory ran out.
bool boundary_update_totals(void);

// Spreads the cost of making room for the totals over the calls that make new edges, so that a
// large program does not stall at its first section. Call it inside a guard; it takes the lock
// itself.
void boundary_prepare(void);

// For tables that a thread has just taken.
void boundary_watch(struct thread_tables *tables);

// Calls that opened while recording was disabled have no count by which to be found later.
void boundary_note_enabled(void);

void boundary_forget(void);

#endif
