// Finds the section in which a call took place.
#ifndef CALLPROF_CALL_SECTIONS_H
#define CALLPROF_CALL_SECTIONS_H

#include "report/model/slow_calls.h"

// A new array of every `const struct section *`, by process and start, the longer one first.
GPtrArray *sections_in_time_order(const struct profile *profile);

// The section of the call's process that began last among those that hold more than half of the
// call, or NULL. `ordered` is from sections_in_time_order.
const struct section *call_section(const GPtrArray *ordered, const struct call *call);

#endif
