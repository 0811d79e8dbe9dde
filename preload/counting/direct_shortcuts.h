// Spares a frequent call the search for its slot.
//
// With gcc's hooks after inlining, the hook is the first thing in its function. So a direct call
// can be led to a shortcut of its own, which counts it and enters the function just after the hook.
// A site's shortcut must wait for the return address and then for the slot. The processor does the
// function's own work meanwhile, and the samples that should show that work fall in the shortcut.
#ifndef CALLPROF_DIRECT_SHORTCUTS_H
#define CALLPROF_DIRECT_SHORTCUTS_H

#include "preload/counting/counters.h"
#include "preload/tables/sites.h"

// Call these inside a guard, on a thread that is ready.

// For calls that are frequent: gives them a direct shortcut, and this thread a slot in it. False if
// that cannot be done, or if it had been done and some still reach the hook, as tail calls do.
// Less frequent calls in the same page get theirs along with it.
bool direct_shortcuts_offer(struct counter *counter);

// For calls that are about to get a hot slot: gives this thread a slot in their direct shortcut, if
// they have one.
void direct_shortcuts_join(struct counter *counter);

// Makes that slot good for a new epoch.
void direct_shortcuts_renew(const struct counter *counter);

// Call it under the lock once a site has got a shortcut, which changes its function's first bytes.
void direct_shortcuts_follow(const struct site *site);

#endif
