// Checks the paired test on fixed numbers, and its error rates on seeded noise.
// With SHOW_RATES set, it prints the rates that docs/bench.md quotes.
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>

#include "report/bench/paired.h"
#include "tests/support/suite.h"

enum { TRIALS = 1000, MOST_COLUMNS = 10 };

static struct finding compare(const double *times, const double *reference, guint runs,
                              struct paired_rule rule) {
    g_autoptr(GArray) now = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(double));
    return paired_compare(g_array_append_vals(now, times, runs),
                          g_array_append_vals(before, reference, runs), rule);
}

// The logarithms have a mean of 0.1 and a standard error of 0.01 / sqrt(2). Printed tables give t
// with four degrees of freedom as 4.604 for 99%, and as 8.610 for 99.9%.
START_TEST(the_interval_is_students_and_widens_with_the_number_of_cells) {
    const double reference[] = {1, 2, 4, 8, 16};
    double times[5];
    for (int i = 0; i < 5; i++) times[i] = reference[i] * exp(0.08 + 0.01 * i);
    struct finding one = compare(times, reference, 5, (struct paired_rule){1, 0});
    ck_assert_int_eq(one.verdict, VERDICT_SLOWER);
    ck_assert_double_eq_tol(one.change, expm1(0.1), 1e-9);
    ck_assert_double_eq_tol(one.low, expm1(0.1 - 4.604 * 0.01 / M_SQRT2), 1e-5);
    struct finding ten = compare(times, reference, 5, (struct paired_rule){10, 0});
    ck_assert_double_eq_tol(ten.high, expm1(0.1 + 8.610 * 0.01 / M_SQRT2), 1e-5);
}

// Twenty rounds, whose ratios lie evenly within `noise` of 1 + `change`.
static const struct {
    double change, noise, min_change;
    int tenfold_runs;
    enum verdict expected;
} cases[] = {
    {0, 0, 0, 0, VERDICT_UNCHANGED},
    {0, 0.02, 0, 0, VERDICT_UNCHANGED},
    {0, 0.3, 0, 0, VERDICT_INCONCLUSIVE},
    {0, 0.3, 0.5, 0, VERDICT_UNCHANGED},
    {0, 0.04, 0.01, 0, VERDICT_INCONCLUSIVE},
    {0.02, 0.02, 0, 0, VERDICT_SLOWER},
    {-0.02, 0.02, 0, 0, VERDICT_FASTER},
    {0.02, 0.02, 0.05, 0, VERDICT_SMALL},
    {0.048, 0.02, 0.05, 0, VERDICT_INCONCLUSIVE},
    {0, 0.02, 0, 2, VERDICT_UNCHANGED},
    {-0.1, 0.02, 0, 2, VERDICT_FASTER},
    // Stalls that keep coming in one build are that build's doing.
    {0, 0.02, 0, 5, VERDICT_INCONCLUSIVE},
    {-0.1, 0.02, 0, 5, VERDICT_INCONCLUSIVE},
    {0, 0.02, 0, 9, VERDICT_SLOWER},
};

START_TEST(every_verdict_needs_evidence) {
    double times[20], reference[20];
    for (int i = 0; i < 20; i++) {
        reference[i] = 1;
        times[i] = 1 + cases[_i].change + cases[_i].noise * (i * 7 % 20 - 9.5) / 9.5;
        if (i < cases[_i].tenfold_runs) times[i] *= 10;
    }
    struct finding finding =
        compare(times, reference, 20, (struct paired_rule){1, cases[_i].min_change});
    ck_assert_int_eq(finding.verdict, cases[_i].expected);
}

START_TEST(two_wild_runs_among_very_many_cells_give_finite_figures) {
    struct finding finding =
        compare((double[]){0, 50}, (double[]){3, 0}, 2, (struct paired_rule){1000000, 0});
    ck_assert_int_eq(finding.verdict, VERDICT_INCONCLUSIVE);
    ck_assert(isfinite(finding.change) && isfinite(finding.low) && isfinite(finding.high));
}

// QUEUEING is only there to provoke false alarms, as its runs do not have the 5% of noise.
enum noise { NORMAL, LOG_NORMAL, STALLS, DRIFT, QUEUEING, NOISES };

static const char *const noise_names[NOISES] = {"normal", "log-normal", "stalls", "drift",
                                                "queueing"};

// A run of one second with 5% of noise. `progress` goes from 0 to 1 over a comparison.
static double noisy_time(gsl_rng *random, enum noise noise, double progress) {
    double error = gsl_ran_gaussian_ziggurat(random, 0.05);
    // As on a busy machine: a very steady run, which often has to wait for a processor.
    if (noise == QUEUEING)
        return 1 + error / 50 + gsl_ran_bernoulli(random, 0.3) * gsl_ran_flat(random, 0, 0.18);
    if (noise == LOG_NORMAL) return exp(error);
    if (noise == STALLS && gsl_ran_bernoulli(random, 0.05))
        return (1 + error) * gsl_ran_flat(random, 2, 5);
    return (1 + error) * (noise == DRIFT ? 1 + 0.5 * progress : 1);
}

struct experiment {
    enum noise noise;
    guint runs, columns;
    double change;
};

// The two builds take turns as the runner has them do.
static struct finding simulate_cell(gsl_rng *random, struct experiment experiment) {
    guint runs = experiment.runs;
    g_autofree double *times = g_new(double, runs), *reference = g_new(double, runs);
    for (guint i = 0; i < runs; i++) {
        double turn = i % 2 ? 0.5 : 0;
        times[i] =
            (1 + experiment.change) * noisy_time(random, experiment.noise, (i + turn) / runs);
        reference[i] = noisy_time(random, experiment.noise, (i + 0.5 - turn) / runs);
    }
    return compare(times, reference, runs, (struct paired_rule){experiment.columns, 0});
}

// How many comparisons find something slower among their first `cells` cells.
static int count_alarms(struct experiment experiment, guint cells) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, 1 + experiment.noise);
    int alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        bool alarm = false;
        for (guint i = 0; i < cells; i++)
            alarm |= simulate_cell(random, experiment).verdict == VERDICT_SLOWER;
        alarms += alarm;
    }
    gsl_rng_free(random);
    if (g_getenv("SHOW_RATES")) {
        fprintf(stderr, "%s, %u runs, %u columns, %+g%%: %d of %d slower\n",
                noise_names[experiment.noise], experiment.runs, experiment.columns,
                100 * experiment.change, alarms, TRIALS);
    }
    return alarms;
}

START_TEST(at_most_two_percent_of_equal_builds_raise_an_alarm) {
    for (guint runs = 5; runs <= 20; runs *= 2) {
        ck_assert_int_le(count_alarms((struct experiment){_i, runs, 1, 0}, 1), TRIALS * 2 / 100);
        ck_assert_int_le(count_alarms((struct experiment){_i, runs, MOST_COLUMNS, 0}, MOST_COLUMNS),
                         TRIALS * 2 / 100);
    }
}

START_TEST(twenty_runs_catch_a_tenth_and_thirty_do_among_ten_columns) {
    ck_assert_int_ge(count_alarms((struct experiment){_i, 20, 1, 0.1}, 1), TRIALS * 95 / 100);
    ck_assert_int_ge(count_alarms((struct experiment){_i, 20, 2, 0.1}, 1), TRIALS * 95 / 100);
    ck_assert_int_ge(count_alarms((struct experiment){_i, 20, MOST_COLUMNS, 0.1}, 1),
                     TRIALS * 80 / 100);
    ck_assert_int_ge(count_alarms((struct experiment){_i, 30, MOST_COLUMNS, 0.1}, 1),
                     TRIALS * 95 / 100);
}

START_TEST(the_advised_runs_mostly_settle_an_inconclusive_cell) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    int advised = 0, settled = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct experiment experiment = {_i, 10, 1, trial % 2 ? 0.05 : 0};
        struct finding first = simulate_cell(random, experiment);
        if (first.verdict != VERDICT_INCONCLUSIVE) continue;
        ck_assert_uint_gt(first.runs_to_settle, experiment.runs);
        experiment.runs = first.runs_to_settle;
        advised++;
        settled += simulate_cell(random, experiment).verdict != VERDICT_INCONCLUSIVE;
    }
    gsl_rng_free(random);
    if (g_getenv("SHOW_RATES"))
        fprintf(stderr, "%s: %d of %d settled\n", noise_names[_i], settled, advised);
    ck_assert_int_gt(advised, TRIALS / 2);
    ck_assert_int_gt(settled, advised * 2 / 3);
}

SUITE(bench_paired) {
    tcase_add_test(tests, the_interval_is_students_and_widens_with_the_number_of_cells);
    tcase_add_loop_test(tests, every_verdict_needs_evidence, 0, G_N_ELEMENTS(cases));
    tcase_add_test(tests, two_wild_runs_among_very_many_cells_give_finite_figures);
    tcase_add_loop_test(tests, at_most_two_percent_of_equal_builds_raise_an_alarm, 0, NOISES);
    tcase_add_loop_test(tests, twenty_runs_catch_a_tenth_and_thirty_do_among_ten_columns, 0,
                        QUEUEING);
    tcase_add_loop_test(tests, the_advised_runs_mostly_settle_an_inconclusive_cell, 0, QUEUEING);
}
