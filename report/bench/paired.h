// Judges two builds by runs that took turns. The two runs of a round met the same machine, so drift
// cancels in their ratio, and more rounds give more certainty.
#ifndef CALLPROF_BENCH_PAIRED_H
#define CALLPROF_BENCH_PAIRED_H

#include <glib.h>

#include "report/bench/statistics.h"

// That all intervals of one comparison hold their true changes.
#define PAIRED_CONFIDENCE 0.99

enum { MOST_RUNS_ADVISED = 1000 };

struct paired_rule {
    guint cells;        // that are judged together, and so share the risk of a false alarm
    double min_change;  // as a fraction
};

// What was found in one cell. Changes are fractions of the reference's time.
struct finding {
    enum verdict verdict;
    bool has_interval;  // without one, all that follows is 0
    double change, low, high;
    uint32_t stalled_rounds;  // which were set aside
    uint32_t runs_to_settle;  // when inconclusive; 0 if MOST_RUNS_ADVISED would not do
};

// Each array has at least two times (double), in the order of the runs.
struct finding paired_compare(const GArray *times_s, const GArray *reference_times_s,
                              struct paired_rule rule);

// The smallest change that an interval must rule out for a cell to be unchanged.
double paired_change_that_matters(double min_change);

#endif
