// Finds where one slow call's time went: in which callees, and in which of theirs.
#ifndef CALLPROF_BREAKDOWN_H
#define CALLPROF_BREAKDOWN_H

#include "report/model/slow_calls.h"

// One call, or all the calls that the part above it made of one function.
struct call_part {
    uint32_t depth;  // 0 for the slow call itself
    uint32_t function;
    uint64_t ns;
    uint64_t worktime_ns, blocked_ns, preempted_ns;  // parts of `ns`; may be NOT_MEASURED
    bool is_sum;                                     // of several calls, as far as is known
    bool is_longest;                                 // one of those that the part above it sums
};

// A new array of struct call_part: the call, and below each part its largest ones, most time first.
// It goes as deep as the timeline and the callees' own slowest calls tell.
GArray *breakdown_new(const struct profile *profile, const struct slow_call *slow);

// The deepest part that has more than half of the call's time.
const struct call_part *breakdown_culprit(const GArray *parts);

#endif
