// The three questions that are asked of the estimated overhead. Each has its own threshold.
#ifndef CALLPROF_OVERHEAD_H
#define CALLPROF_OVERHEAD_H

#include <stdbool.h>
#include <stdint.h>

#include "report/model/work.h"

// Is a function's work "mostly overhead"? The note states this as a fact, so the estimate itself
// must show it.
static inline bool overhead_is_most_of(const struct row *row) {
    return is_measured(row->overhead_ns) &&
           row->overhead_ns > work_or_self(row->worktime_ns, row->tottime_ns) / 2;
}

// Could overhead decide a comparison, of whose times or difference it is this share? Then there is
// no verdict. The estimate comes from the hooks at their fastest, in a tight loop, so where it
// makes up a third, their real cost can well be most.
static inline bool overhead_could_decide(double share) {
    return share > 1.0 / 3;
}

// Is the overhead of a whole run, as a part of its work, worth the user's trouble to lower?
static inline bool overhead_deserves_advice(unsigned percent) {
    return percent > 20;
}

#endif
