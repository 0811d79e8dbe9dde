// Lets the program unwind a stack that a signal has interrupted in a shortcut, as `backtrace`, a
// thread's cancellation and an exception from a handler all do.
#ifndef CALLPROF_SHORTCUT_UNWINDING_H
#define CALLPROF_SHORTCUT_UNWINDING_H

#include <stdbool.h>

// False if the program may have an unwinder that would stop at a shortcut. It reads the loader's
// list without a lock, so call it while the process has one thread.
bool shortcuts_can_be_unwound(void);

#endif
