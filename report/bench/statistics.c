// Means, deviations and the rule that tells a change from noise.
#include "report/bench/statistics.h"

#include <math.h>

#include "report/model/overhead.h"

// Welford's update, which keeps its precision when the deviation is tiny beside the mean.
void statistics_add(struct statistics *statistics, double time_s, double overhead_s) {
    double earlier = statistics->count++;
    double squares = statistics->deviation_s * statistics->deviation_s * fmax(earlier - 1, 0);
    double step = time_s - statistics->mean_s;
    statistics->mean_s += step / statistics->count;
    squares += step * (time_s - statistics->mean_s);
    statistics->deviation_s = earlier > 0 ? sqrt(squares / earlier) : 0;
    statistics->overhead_s += (overhead_s - statistics->overhead_s) / statistics->count;
}

bool statistics_overhead_dominates(const struct statistics *statistics) {
    return statistics->overhead_s > 0 &&
           overhead_could_decide(statistics->overhead_s / statistics->mean_s);
}

bool statistics_can_compare(const struct statistics *measured, const struct statistics *reference,
                            enum verdict *reason) {
    if (measured->count == 0) {
        *reason = VERDICT_DID_NOT_RUN;
    } else if (reference->count == 0) {
        *reason = VERDICT_NO_REFERENCE;
    } else if (statistics_overhead_dominates(measured) ||
               statistics_overhead_dominates(reference)) {
        *reason = VERDICT_OVERHEAD;
    } else if (measured->count == 1 || reference->count == 1) {
        *reason = VERDICT_ONE_RUN;
    } else {
        return true;
    }
    return false;
}

bool statistics_overhead_explains(const struct statistics *measured,
                                  const struct statistics *reference, double change_s) {
    return overhead_could_decide((measured->overhead_s - reference->overhead_s) / change_s);
}

enum verdict statistics_compare(const struct statistics *measured,
                                const struct statistics *reference, struct thresholds thresholds) {
    enum verdict reason = VERDICT_UNCHANGED;
    if (!statistics_can_compare(measured, reference, &reason)) return reason;
    double change_s = measured->mean_s - reference->mean_s;
    double noise_s = thresholds.sigma * (measured->deviation_s + reference->deviation_s);
    if (fabs(change_s) <= noise_s) return VERDICT_UNCHANGED;
    if (fabs(change_s) < thresholds.min_change * reference->mean_s) return VERDICT_SMALL;
    if (statistics_overhead_explains(measured, reference, change_s)) return VERDICT_OVERHEAD;
    return change_s > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
}
