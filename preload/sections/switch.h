// callprof_disable and callprof_enable. While recording is off, the hooks go on following the
// stack, so that callers are right afterwards; but every thread's clock stands still and no call
// counts.
#ifndef CALLPROF_SWITCH_H
#define CALLPROF_SWITCH_H

#include "preload/shared/record_layout.h"

void callprof_disable(void);
void callprof_enable(void);

// Tells a new record whether its process began disabled. Call it under the lock.
void switch_start_record(void);

// Sets the clock of a thread that is beginning. Call it under the lock.
void switch_apply_to_new(struct record_thread *owner);

#endif
