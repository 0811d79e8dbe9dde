// Keeps the program's vector registers through a slow path.
//
// Arguments and results are still in them when gcc's hooks after inlining run. The code that those
// hooks reach is compiled to use none, but inside a guard it calls libc and the calibration.
#ifndef CALLPROF_VECTORS_H
#define CALLPROF_VECTORS_H

#include <stddef.h>

#include "preload/system/guard.h"
#include "preload/system/hook_symbols.h"

// Up to the end of the AVX-512 part, with room to align it.
enum { VECTORS_ROOM = 1664 + 64 };

// GUARD for a hook that was given `function`.
#define GUARD_IN_HOOK(function)                                                              \
    __attribute__((cleanup(vectors_restore), unused)) void *vectors_saved =                  \
        (function) == FENTRY_FUNCTION ? vectors_save(__builtin_alloca(VECTORS_ROOM)) : NULL; \
    GUARD()

// Returns where in `room` they are.
void *vectors_save(void *room);
// Does nothing for NULL.
void vectors_restore(void *const *saved);

#endif
