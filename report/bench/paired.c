// Student's t test on the logarithm of each round's ratio, with stalled rounds set aside.
#include "report/bench/paired.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const double USUAL_CHANGE_THAT_MATTERS = 0.05;
static const double SHORTEST_TIME_S = 1e-9;  // a time of 0 has no logarithm

// Of the logarithms of some rounds' ratios.
struct estimate {
    double mean, deviation, rounds;
    double set_aside;
};

double paired_change_that_matters(double min_change) {
    return min_change > 0 ? min_change : USUAL_CHANGE_THAT_MATTERS;
}

// A function may have run more often on one side. Its times there are then taken at even steps.
static double log_time(const GArray *times_s, size_t round, size_t rounds) {
    return log(
        fmax(g_array_index(times_s, double, round * times_s->len / rounds), SHORTEST_TIME_S));
}

static struct estimate estimate_from(const double *ratios, size_t count, size_t set_aside) {
    return (struct estimate){gsl_stats_mean(ratios, 1, count), gsl_stats_sd(ratios, 1, count),
                             (double)count, (double)set_aside};
}

// How many rounds lie far below the others, and far above.
struct stalls {
    size_t below, above;
};

// Stalls cannot inflate the median deviation, but chance can shrink it: it is only worth a standard
// deviation of 37% as many values. So the fewer the rounds, the further out the fence.
static struct stalls find_stalls(const double *sorted, size_t count) {
    g_autofree double *scratch = g_new(double, count);
    double deviations = fmax(3.5, gsl_cdf_tdist_Qinv(0.0025, fmax(1, 0.37 * (double)count)));
    double fence = deviations * gsl_stats_mad(sorted, 1, count, scratch);
    double median = gsl_stats_median_from_sorted_data(sorted, 1, count);
    struct stalls stalls = {0};
    for (size_t i = 0; fence > 0 && i < count; i++) {
        stalls.below += sorted[i] < median - fence;
        stalls.above += sorted[i] > median + fence;
    }
    return stalls;
}

// Chance stalls both builds alike. A build that has far more than its share may well cause them.
static bool is_lopsided(struct stalls stalls) {
    unsigned fewer = (unsigned)MIN(stalls.below, stalls.above);
    return gsl_cdf_binomial_P(fewer, 0.5, (unsigned)(stalls.below + stalls.above)) < 0.1;
}

// Setting a round aside flatters the rest, so each one costs a further degree of freedom.
static double margin_of(struct estimate estimate, struct paired_rule rule) {
    double freedom = fmax(1, estimate.rounds - 1 - estimate.set_aside);
    double tail = (1 - PAIRED_CONFIDENCE) / 2 / rule.cells;
    return gsl_cdf_tdist_Qinv(tail, freedom) * estimate.deviation / sqrt(estimate.rounds);
}

static struct finding judge(double mean, double margin, struct paired_rule rule) {
    struct finding finding = {.has_interval = true,
                              .change = expm1(mean),
                              .low = expm1(mean - margin),
                              // Two runs can leave a margin that overflows.
                              .high = expm1(fmin(mean + margin, log(1e15)))};
    bool is_real = finding.low > 0 || finding.high < 0;
    if (is_real && fabs(finding.change) >= rule.min_change) {
        finding.verdict = finding.change > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    } else if (fmax(finding.high, -finding.low) >= paired_change_that_matters(rule.min_change)) {
        finding.verdict = VERDICT_INCONCLUSIVE;
    } else {
        finding.verdict = is_real ? VERDICT_SMALL : VERDICT_UNCHANGED;
    }
    return finding;
}

// The next runs will not give quite the same change and noise, so the margin gets room to spare.
static uint32_t runs_to_settle(struct estimate estimate, struct paired_rule rule) {
    const double room = 1.3;
    double runs_so_far = estimate.rounds + estimate.set_aside;
    for (uint32_t runs = 10; runs <= MOST_RUNS_ADVISED; runs += runs < 100 ? 10 : 50) {
        if (runs <= runs_so_far) continue;
        struct estimate longer = estimate;
        longer.rounds *= runs / runs_so_far;
        longer.set_aside *= runs / runs_so_far;
        double margin = room * margin_of(longer, rule);
        if (judge(estimate.mean, margin, rule).verdict != VERDICT_INCONCLUSIVE) return runs;
    }
    return 0;
}

static struct finding finding_from(struct estimate estimate, struct paired_rule rule) {
    struct finding finding = judge(estimate.mean, margin_of(estimate, rule), rule);
    finding.stalled_rounds = (uint32_t)estimate.set_aside;
    if (finding.verdict == VERDICT_INCONCLUSIVE) {
        finding.runs_to_settle = runs_to_settle(estimate, rule);
    }
    return finding;
}

struct finding paired_compare(const GArray *times_s, const GArray *reference_times_s,
                              struct paired_rule rule) {
    size_t rounds = MIN(times_s->len, reference_times_s->len);
    g_assert(rounds >= 2);
    g_autofree double *ratios = g_new(double, rounds);
    for (size_t i = 0; i < rounds; i++) {
        ratios[i] = log_time(times_s, i, rounds) - log_time(reference_times_s, i, rounds);
    }
    gsl_sort(ratios, 1, rounds);
    struct stalls stalls = find_stalls(ratios, rounds);
    size_t stalled = stalls.below + stalls.above;
    struct finding usual =
        finding_from(estimate_from(ratios + stalls.below, rounds - stalled, stalled), rule);
    if (usual.verdict == VERDICT_SLOWER || !is_lopsided(stalls)) return usual;
    if (usual.verdict == VERDICT_FASTER && stalls.below > stalls.above) return usual;
    return finding_from(estimate_from(ratios, rounds, 0), rule);
}
