// Saves enough of the stack for the frames between a caller and a callee to be named later.
#ifndef CALLPROF_SAVED_STACK_H
#define CALLPROF_SAVED_STACK_H

#include "preload/stack/repair.h"

// `fp` is the callee's frame pointer register. NULL when there is nothing to save, or no room.
// Call it inside a guard, with the caller on top.
const struct record_saved_stack *saved_stack_take(const struct new_call *call, uintptr_t fp,
                                                  enum relation relation);

#endif
