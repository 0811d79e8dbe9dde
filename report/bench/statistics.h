// What repeated timings add up to, and whether two sets of them differ.
#ifndef CALLPROF_STATISTICS_H
#define CALLPROF_STATISTICS_H

#include <stdbool.h>
#include <stdint.h>

// All zeros before the first timing.
struct statistics {
    uint32_t count;
    double mean_s;
    double deviation_s;  // the sample standard deviation; 0 below two timings
    double overhead_s;   // the estimated part of the mean that is the hooks' own cost
};

void statistics_add(struct statistics *statistics, double time_s, double overhead_s);

bool statistics_overhead_dominates(const struct statistics *statistics);

// What it takes for a difference to count.
struct thresholds {
    double sigma;
    double min_change;  // as a fraction of the reference's mean
};

enum verdict {
    VERDICT_UNCHANGED,     // within noise
    VERDICT_SMALL,         // beyond noise, but under min_change
    VERDICT_INCONCLUSIVE,  // the paired test can neither show a change nor rule one out
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_OVERHEAD,  // the hooks dominate either time, or account for the difference
    VERDICT_ONE_RUN,   // either side has no deviation
    // From here on there are no two times to compare.
    VERDICT_NO_REFERENCE,
    VERDICT_DID_NOT_RUN,
    VERDICT_FAILED,
    VERDICT_REFERENCE_FAILED,
};

// False when no rule can judge the two. `reason` is then the verdict.
bool statistics_can_compare(const struct statistics *measured, const struct statistics *reference,
                            enum verdict *reason);

// Whether the difference in the hooks' cost could account for a change.
bool statistics_overhead_explains(const struct statistics *measured,
                                  const struct statistics *reference, double change_s);

// By the deviations, which is all that a baseline keeps.
enum verdict statistics_compare(const struct statistics *measured,
                                const struct statistics *reference, struct thresholds thresholds);

#endif
