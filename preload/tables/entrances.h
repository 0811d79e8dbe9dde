// gcc makes a function of each OpenMP region and task, and gives it no hooks. On a worker thread,
// the calls that it makes thus have no caller. So that those of two regions stay apart, their edges
// and paths lead to an *entrance* in place of the function: see struct record_function.
#ifndef CALLPROF_ENTRANCES_H
#define CALLPROF_ENTRANCES_H

#include "preload/tables/sites.h"

// The id under which to tally a call with no caller: an entrance's, or the function's own if it
// cannot be from a region. Call it inside a guard.
uint32_t entrance_resolve(const struct site *site, uintptr_t return_address);

void entrances_forget(void);

#endif
