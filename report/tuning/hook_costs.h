// Judges which functions of a profile cost more to hook than their rows are worth.
#ifndef CALLPROF_HOOK_COSTS_H
#define CALLPROF_HOOK_COSTS_H

#include "report/model/table.h"

enum hook_advice { ADVICE_KEEP, ADVICE_HOT_AND_SHORT, ADVICE_STANDARD_LIBRARY };

// Why a function must keep its hooks, whatever they cost and whatever else its name matches.
enum hook_pin {
    PIN_NONE,
    PIN_WORK,           // it has a large share of the work
    PIN_WORK_OF_SHORT,  // likewise, and would otherwise go as hot and short
    PIN_ASKED,
};

struct hook_cost {
    const struct function *function;
    enum hook_advice advice;
    enum hook_pin pin;  // unless it is PIN_NONE, the advice is ADVICE_KEEP
    bool hides_work;    // throttled, so its share is unknown, but its calls do real work
    uint64_t ncalls;
    // Shares of the run's true time, which is its work less the overhead estimate.
    double hook_share;   // what its hooks cost; may exceed 1
    double self_share;   // its own time, with that of the callees that are not kept
    double total_share;  // its cumtime, as measured
};

// A new array of struct hook_cost, most calls first: one for each function that ran, or that a
// FUNC of `kept` names. It lasts as long as the profile does. `kept` ends with NULL, or is NULL.
GArray *hook_costs_new(const struct profile *profile, const char *const *kept);

static inline const struct hook_cost *hook_cost_at(const GArray *costs, guint index) {
    return &g_array_index(costs, struct hook_cost, index);
}

// Whether it is C's `main` or Fortran's main program, which are always kept.
bool hook_cost_is_main(const struct hook_cost *cost);

#endif
