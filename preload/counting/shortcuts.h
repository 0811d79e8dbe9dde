// Spares a frequent entry the call of its hook, which costs more than the counting does.
//
// The call becomes a jump to a shortcut: a few instructions, written for that one site, which count
// in a hot slot and jump back. Where none can be made, the hook goes on counting. There are
// shortcuts on x86-64 only.
#ifndef CALLPROF_SHORTCUTS_H
#define CALLPROF_SHORTCUTS_H

#include "preload/shared/shortcut_layout.h"
#include "preload/tables/links.h"

// Call it while the process has one thread.
void shortcuts_start(void);

// Gives the call a direct shortcut. Failing that, and if `or_to_site`, it gives its site one,
// unless that has been tried in this epoch.
void shortcuts_offer(const struct hook_call *call, bool or_to_site);

#endif
