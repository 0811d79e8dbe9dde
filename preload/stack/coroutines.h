// Gives each ucontext stack its own chain of callers.
//
// While a coroutine runs, its frames stand on those of the thread's own stack, whose times so
// include it. While it is suspended they are put aside, and take no time.
#ifndef CALLPROF_COROUTINES_H
#define CALLPROF_COROUTINES_H

#include "preload/tables/thread.h"

bool coroutines_exist(void);
struct address_range coroutine_stack(const struct coroutine *coroutine);

// The rest is for use inside a guard.

// Makes the top frames those of the stack that `address` is on.
void coroutines_follow(uintptr_t address);

bool coroutines_hold(uintptr_t address);

// The running stack is known to reach `address`, so any other coroutine's there has been freed.
void coroutines_note_in_use(uintptr_t address);

void coroutines_after_fork(void);

#endif
