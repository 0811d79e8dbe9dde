// Finds a stall: one call that stands far above its function's usual length. docs/slow-calls.md
// states the rules.
#ifndef CALLPROF_STALL_H
#define CALLPROF_STALL_H

#include "report/model/slow_calls.h"
#include "report/model/table.h"

struct stall {
    const struct slow_call *slow;  // NULL if there is none
    uint64_t median_ns;            // of its function
};

// The longest stall, which is the outermost of those that hold one another. `whole` is the table of
// the whole profile, with all its rows.
struct stall stall_find(const struct table *whole);

#endif
