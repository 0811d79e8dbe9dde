// Calls from OpenMP regions can be traced to the function that holds the region, on every thread.
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

static void run_regions(int variant, const char *options) {
    variant_build(variant, "hosts/regions.c", "-fopenmp", "app");
    shell_ok("OMP_WAIT_POLICY=passive callprof run -q -o prof %s -- ./app", options);
}

// From the function itself, or from one that is named after it.
static uint64_t calls_from(const char *function, const char *callee) {
    return query_number("prof", keep(g_strdup_printf("SELECT sum(ncalls) FROM caller_totals WHERE"
                                                     " caller || '.' GLOB '%s.*' AND callee = '%s'",
                                                     function, callee)));
}

START_TEST(each_region_is_the_caller_of_its_own_calls) {
    run_regions(_i, "");
    ck_assert_uint_eq(calls_from("assemble", "kernel"), 40);
    ck_assert_uint_eq(calls_from("assemble", "inlined"), 40);
    ck_assert_uint_eq(calls_from("smooth", "kernel"), 80);
    ck_assert_uint_eq(calls_from("smooth", "inlined"), 80);
    ck_assert_uint_eq(calls_from("spawn", "kernel"), 20);
    assert_profile("prof", ">plain=2 repairs=0 warnings=0");
    assert_totals_agree("prof");
}

START_TEST(a_task_is_named_after_its_host_however_the_source_was_named) {
    static const char *const sources[] = {"regions.c", "./regions.c", "sub/../regions.c",
                                          "\"$PWD/regions.c\" -fdebug-compilation-dir=/elsewhere"};
    shell_ok(
        "mkdir sub && cp \"$PROGRAMS/hosts/regions.c\" . &&"
        " clang -O2 -g -finstrument-functions -fopenmp -pthread %s -o app &&"
        " OMP_WAIT_POLICY=passive callprof run -q -o prof -- ./app",
        sources[_i]);
    ck_assert_uint_eq(calls_from("spawn", "kernel"), 20);
}

START_TEST(a_region_without_hooks_has_the_time_of_its_calls) {
    run_regions(GCC_O2, "");
    assert_profile("prof",
                   "assemble>kernel=10 assemble._omp_fn.0>kernel=30 smooth>kernel=20"
                   " smooth._omp_fn.0>kernel=60 *>kernel=140 spawn>kernel=0..20"
                   " spawn._omp_fn.1>kernel=0..20");
    ck_assert_str_eq(query_text("prof",
                                "SELECT ncalls, tottime = 0, cumtime > 0 AND 1e-12 > abs(cumtime -"
                                " (SELECT sum(cumtime) FROM caller_totals WHERE caller = func))"
                                " FROM function_totals WHERE func = 'smooth._omp_fn.0'"),
                     "0|1|1");
    const char *folded = shell_ok("callprof report prof --format folded");
    assert_contains(folded, "smooth._omp_fn.0;kernel ");
}

START_TEST(regions_reach_every_format_under_any_clock) {
    run_regions(GCC_O2, _i ? "--clock sampled" : "--section smooth");
    ck_assert_uint_eq(calls_from("smooth", "kernel"), 80);
    assert_totals_agree("prof");
    shell_ok(
        "for format in text csv html pstats callgrind speedscope pprof folded; do"
        " callprof report prof --format $format -o as.$format || exit; done");
}

SUITE(openmp) {
    tcase_add_loop_test(tests, each_region_is_the_caller_of_its_own_calls, 0, PLAIN_VARIANTS);
    tcase_add_loop_test(tests, a_task_is_named_after_its_host_however_the_source_was_named, 0, 4);
    tcase_add_test(tests, a_region_without_hooks_has_the_time_of_its_calls);
    tcase_add_loop_test(tests, regions_reach_every_format_under_any_clock, 0, 2);
}
