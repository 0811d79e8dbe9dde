// Spares a frequent call the search for its slot.
//
// With gcc's hooks after inlining, the hook is the first thing in its function. So a direct call
// can be led to a shortcut of its own, which counts it and enters the function just after the hook.
// A site's shortcut must wait for the return address and then for the slot. The processor does the
// function's own work meanwhile, and the samples that should show that work fall in the shortcut.
#ifndef CALLPROF_DIRECT_SHORTCUTS_H
#define CALLPROF_DIRECT_SHORTCUTS_H

#include "preload/counting/counters.h"

// Lets this thread count the counter's calls in a direct shortcut, if they have one or can get one.
// Call it inside a guard, on a thread that is ready.
bool direct_shortcuts_use(const struct counter *counter, bool may_make_one);

#endif
