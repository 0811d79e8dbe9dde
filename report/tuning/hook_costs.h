// Judges which functions of a profile cost more to hook than their rows are worth.
#ifndef CALLPROF_HOOK_COSTS_H
#define CALLPROF_HOOK_COSTS_H

#include "report/model/table.h"

enum hook_advice { ADVICE_KEEP, ADVICE_HOT_AND_SHORT, ADVICE_STANDARD_LIBRARY };

struct hook_cost {
    const struct function *function;
    enum hook_advice advice;
    uint64_t ncalls;
    // Shares of the run's true time, which is the measured time less the overhead estimate.
    double hook_share;   // what its hooks cost; may exceed 1
    double self_share;   // its own time, with that of the callees that are not kept
    double total_share;  // its cumtime, as measured
};

// A new array of struct hook_cost, one for each function that ran, most calls first. It lasts as
// long as the profile does.
GArray *hook_costs_new(const struct profile *profile);

static inline const struct hook_cost *hook_cost_at(const GArray *costs, guint index) {
    return &g_array_index(costs, struct hook_cost, index);
}

// Whether it is C's `main` or Fortran's main program, which are always kept.
bool hook_cost_is_main(const struct hook_cost *cost);

#endif
