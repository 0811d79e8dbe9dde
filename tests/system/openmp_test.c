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

SUITE(openmp) {
    tcase_add_loop_test(tests, each_region_is_the_caller_of_its_own_calls, CLANG_O0, CLANG_O2 + 1);
}
