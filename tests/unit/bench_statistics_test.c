// Checks a benchmark's statistics, verdicts and timings on fixed numbers.
#include "report/bench/statistics.h"
#include "report/bench/tables.h"
#include "report/bench/timing.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static char *const everywhere[] = {NULL};

START_TEST(mean_and_sample_deviation_are_exact_beside_a_large_offset) {
    static const double times[] = {2, 4, 4, 4, 5, 5, 7, 9};
    double offset = _i * 1e8;
    struct statistics statistics = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        statistics_add(&statistics, offset + times[i], (double)i);
    }
    ck_assert_uint_eq(statistics.count, 8);
    ck_assert_double_eq_tol(statistics.mean_s, offset + 5, 1e-6);
    ck_assert_double_eq_tol(statistics.deviation_s, 2.138089935, 1e-6);
    ck_assert_double_eq_tol(statistics.overhead_s, 3.5, 1e-9);
}

static const struct {
    struct statistics measured, reference;
    struct thresholds thresholds;
    enum verdict expected;
} comparisons[] = {
    {{10, 106, 2, 0}, {10, 100, 1, 0}, {2, 0}, VERDICT_UNCHANGED},  // the bands touch
    {{10, 106.5, 2, 0}, {10, 100, 1, 0}, {2, 0}, VERDICT_SLOWER},
    {{10, 94, 2, 0}, {10, 100, 1, 0}, {2, 0}, VERDICT_UNCHANGED},
    {{10, 93.5, 2, 0}, {10, 100, 1, 0}, {2, 0}, VERDICT_FASTER},
    {{10, 106.5, 2, 0}, {10, 100, 1, 0}, {3, 0}, VERDICT_UNCHANGED},
    {{10, 104, 2, 0}, {10, 100, 1, 0}, {1, 0}, VERDICT_SLOWER},
    {{10, 124, 1, 0}, {10, 100, 1, 0}, {2, 0.25}, VERDICT_SMALL},
    {{10, 125, 1, 0}, {10, 100, 1, 0}, {2, 0.25}, VERDICT_SLOWER},
    {{10, 76, 1, 0}, {10, 100, 1, 0}, {2, 0.25}, VERDICT_SMALL},
    {{10, 100, 0, 0}, {10, 100, 0, 0}, {2, 0}, VERDICT_UNCHANGED},
    {{1, 900, 0, 0}, {10, 100, 1, 0}, {2, 0}, VERDICT_ONE_RUN},
    {{10, 900, 1, 0}, {1, 100, 0, 0}, {2, 0}, VERDICT_ONE_RUN},
    {{10, 1400, 1, 1300}, {10, 100, 1, 0}, {2, 0}, VERDICT_OVERHEAD},
    {{10, 900, 1, 0}, {10, 100, 1, 60}, {2, 0}, VERDICT_OVERHEAD},
    {{10, 120, 1, 20}, {10, 100, 1, 0}, {2, 0}, VERDICT_OVERHEAD},  // it is the whole difference
    {{10, 120, 1, 20}, {10, 100, 1, 20}, {2, 0}, VERDICT_SLOWER},
    {{0, 0, 0, 0}, {10, 100, 1, 0}, {2, 0}, VERDICT_DID_NOT_RUN},
    {{10, 100, 1, 0}, {0, 0, 0, 0}, {2, 0}, VERDICT_NO_REFERENCE},
};

START_TEST(a_change_counts_only_beyond_noise_minimum_and_overhead) {
    ck_assert_int_eq(statistics_compare(&comparisons[_i].measured, &comparisons[_i].reference,
                                        comparisons[_i].thresholds),
                     comparisons[_i].expected);
}

START_TEST(a_time_and_its_deviation_share_a_unit) {
    ck_assert_str_eq(keep(tables_time(&(struct statistics){9, 0.41, 0.02, 0})), "0.410 ± 0.020 s");
    ck_assert_str_eq(keep(tables_time(&(struct statistics){9, 0.0301, 4e-4, 0})), "30.1 ± 0.4 ms");
    ck_assert_str_eq(keep(tables_time(&(struct statistics){1, 250, 0, 0})), "250 s");
}

START_TEST(recursion_counts_once) {
    g_autoptr(Profile) profile = sample_profile();
    ck_assert_double_eq(timing_of_func(profile, "f", everywhere).time_ns, 35);
    ck_assert_double_eq(timing_of_func(profile, "a", everywhere).time_ns, 2200);
    ck_assert_double_eq(timing_of_func(profile, "b", everywhere).time_ns, 2100);
    ck_assert(!timing_of_func(profile, "absent", everywhere).ran);
}

static uint32_t add_function(struct profile *profile, const char *func) {
    return profile_add_function(profile, &(struct function){.func = func, .signature = func});
}

static void add_edge(GArray *edges, uint32_t caller, uint32_t callee, uint64_t time_ns) {
    struct edge edge = {
        .caller = caller, .callee = callee, .ncalls = 1, .primitive_ns = time_ns, .overhead_ns = 1};
    g_array_append_val(edges, edge);
}

START_TEST(matches_of_one_func_that_call_each_other_count_once) {
    g_autoptr(Profile) profile = profile_new();
    uint32_t outer = add_function(profile, "file::read"),
             inner = add_function(profile, "zip::read");
    uint32_t between = add_function(profile, "unpack"), aside = add_function(profile, "log");
    uint32_t process = profile_add_process(profile, &(struct process){0});
    GArray *edges = profile_add_thread(profile, process, 1, "main")->edges;
    add_edge(edges, between, inner, 30);
    add_edge(edges, outer, between, 50);
    add_edge(edges, outer, inner, 20);
    add_edge(edges, NO_FUNCTION, outer, 100);
    add_edge(edges, NO_FUNCTION, inner, 7);
    add_edge(edges, NO_FUNCTION, aside, 1000);
    struct timing timing = timing_of_func(profile, "read", everywhere);
    ck_assert_double_eq(timing.time_ns, 107);
    ck_assert_double_eq(timing.overhead_ns, 5);
    ck_assert_double_eq(timing_of_total(profile, 2000, everywhere).overhead_ns, 6);
}

START_TEST(hooks_get_their_share_of_the_waits_for_a_processor) {
    g_autoptr(Profile) profile = profile_new();
    struct edge edge = {.caller = NO_FUNCTION,
                        .callee = add_function(profile, "tiny"),
                        .ncalls = 1,
                        .tottime_ns = 1000,
                        .primitive_ns = 1000,
                        .overhead_ns = 50,
                        .worktime_ns = 100,
                        .blocked_ns = 300,
                        .preempted_ns = 600};
    uint32_t process = profile_add_process(profile, &(struct process){0});
    g_array_append_val(profile_add_thread(profile, process, 1, "main")->edges, edge);
    ck_assert_double_eq(timing_of_func(profile, "tiny", everywhere).overhead_ns, 350);
    ck_assert_double_eq(timing_of_total(profile, 2000, everywhere).overhead_ns, 350);
}

static void add_section(struct profile *profile, const char *name, uint64_t start_ns,
                        uint64_t wall_ns) {
    uint32_t step = add_function(profile, "step"), work = add_function(profile, "work");
    struct section *section = profile_add_section(profile, 0, name);
    section->start_ns = start_ns;
    section->wall_ns = wall_ns;
    add_edge(section->edges, NO_FUNCTION, step, wall_ns);
    add_edge(section->edges, step, work, wall_ns / 2);
}

START_TEST(overlapping_sections_count_once_and_the_programs_own_not_at_all) {
    g_autoptr(Profile) profile = profile_new();
    add_section(profile, "step", 0, 100);
    add_section(profile, "step", 10, 20);
    add_section(profile, "step", 50, 100);
    add_section(profile, "step_7", 200, 400);
    add_section(profile, "step", 1000, 10);
    char *const within[] = {"step", NULL};
    ck_assert_double_eq(timing_of_total(profile, 5000, within).time_ns, 160);
    ck_assert_double_eq(timing_of_func(profile, "work", within).time_ns, 80);
}

SUITE(bench_statistics) {
    tcase_add_loop_test(tests, mean_and_sample_deviation_are_exact_beside_a_large_offset, 0, 2);
    tcase_add_loop_test(tests, a_change_counts_only_beyond_noise_minimum_and_overhead, 0,
                        G_N_ELEMENTS(comparisons));
    tcase_add_test(tests, a_time_and_its_deviation_share_a_unit);
    tcase_add_test(tests, recursion_counts_once);
    tcase_add_test(tests, matches_of_one_func_that_call_each_other_count_once);
    tcase_add_test(tests, hooks_get_their_share_of_the_waits_for_a_processor);
    tcase_add_test(tests, overlapping_sections_count_once_and_the_programs_own_not_at_all);
}
