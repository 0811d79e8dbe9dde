// Decides whether a difference is a regression. docs/diff.md states the rules.
#ifndef CALLPROF_COMPARE_GATE_H
#define CALLPROF_COMPARE_GATE_H

#include "report/compare/difference.h"

// A threshold is a whole number of these, so that a rise of exactly 2% is never above 2%.
#define THRESHOLD_UNITS_PER_PERCENT UINT64_C(1000000)

struct gate_rule {
    uint64_t threshold;
    uint64_t min_calls;  // a rise of fewer calls passes; 0 for a metric that is a time
};

struct gate {
    struct gate_rule rule;
    GPtrArray *offenders;  // const struct change *, largest first; the whole comes last
    guint unjudged;        // functions that throttling leaves in doubt
    guint too_few_calls, within_error;  // functions that rose above the threshold, but pass
};

// Fails when the profiles allow no verdict. The result points into `difference`.
struct gate *gate_judge(const struct difference *difference, struct gate_rule rule, GError **error);
void gate_free(struct gate *gate);

typedef struct gate Gate;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)

#endif
