// Judges which functions of a profile cost more to hook than their rows are worth.
#ifndef CALLPROF_VERDICTS_H
#define CALLPROF_VERDICTS_H

#include "report/model/table.h"

enum verdict_kind { VERDICT_KEEP, VERDICT_HOT_AND_SHORT, VERDICT_STANDARD_LIBRARY };

struct verdict {
    const struct function *function;
    enum verdict_kind kind;
    uint64_t ncalls;
    // Shares of the run's true time, which is the measured time less the overhead estimate.
    double hook_share;   // what its hooks cost; may exceed 1
    double self_share;   // its own time, with that of the callees that are not kept
    double total_share;  // its cumtime, as measured
};

// A new array of struct verdict, one for each function that ran, most calls first. It lasts as long
// as the profile does.
GArray *verdicts_new(const struct profile *profile);

static inline const struct verdict *verdict_at(const GArray *verdicts, guint index) {
    return &g_array_index(verdicts, struct verdict, index);
}

// Whether it is C's `main` or Fortran's main program, which are always kept.
bool verdict_is_main(const struct verdict *verdict);

#endif
