// Keeps the longest of many calls, in a list of the record.
#ifndef CALLPROF_LONGEST_CALLS_H
#define CALLPROF_LONGEST_CALLS_H

#include "preload/tables/sites.h"

// Adds the call if it exceeds `least_ticks`, which rises once `capacity` calls are kept. Call it
// under the lock.
void longest_calls_add(struct longest_calls *kept, uint32_t capacity, struct record_list *list,
                       const struct record_long_call *call);

#endif
