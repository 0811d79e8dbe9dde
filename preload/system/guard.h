// What makes a slow path safe: no signal handler runs inside a guard, and no other thread inside
// the lock. Both nest, and both last until the end of the scope.
#ifndef CALLPROF_GUARD_H
#define CALLPROF_GUARD_H

#include "preload/system/kernel.h"

#define GUARD() \
    __attribute__((cleanup(guard_leave), unused)) kernel_signals guard_saved = guard_enter()

// Only inside a guard, since a handler that jumped away would leave the lock taken.
#define LOCK() __attribute__((cleanup(lock_release), unused)) bool lock_outermost = lock_acquire()

// How many guards this thread is inside. A hook that finds any must not touch the tables.
extern __thread unsigned guard_depth;

kernel_signals guard_enter(void);
void guard_leave(const kernel_signals *saved);
bool lock_acquire(void);
void lock_release(const bool *outermost);

#endif
