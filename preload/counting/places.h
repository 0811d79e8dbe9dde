// The process's table of the places where calls are counted. Each is an edge in the record.
#ifndef CALLPROF_PLACES_H
#define CALLPROF_PLACES_H

#include "preload/tables/links.h"

// The number of the edge for this call, or 0 when memory ran out. Call it inside a guard.
uint32_t place_resolve(const struct hook_call *call);

void places_forget(void);

#endif
