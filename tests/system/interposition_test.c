// A call belongs to the code that ran, whichever module's address its hooks were given.
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

static void build_namesakes(int variant) {
    variant_build(variant, "hosts/namesake.cpp", "-shared -fPIC -DNAME=alpha", "alpha.so");
    variant_build(variant, "hosts/namesake.cpp", "-shared -fPIC -DNAME=omega", "omega.so");
    variant_build(variant, "hosts/namesakes.c", "", "app");
}

static const char *rows_of(const char *columns, const char *func) {
    return query_text("prof", keep(g_strdup_printf("SELECT module, %s FROM function_totals"
                                                   " WHERE func = '%s' ORDER BY module",
                                                   columns, func)));
}

START_TEST(namesakes_in_two_plugins_have_their_own_rows) {
    build_namesakes(_i);
    ck_assert_int_eq(variant_run(_i, "./app 3 10 3").status, 0);
    ck_assert_str_eq(rows_of("ncalls", "plugin_run"), "alpha.so|12\nomega.so|40");
    ck_assert_str_eq(rows_of("ncalls", "inlined"), "alpha.so|12\nomega.so|40");
    ck_assert_str_eq(rows_of("ncalls", "instance"), "alpha.so|12\nomega.so|40");
    ck_assert_str_eq(rows_of("ncalls, ccalls", "plugin_pass"),
                     "alpha.so|4|4\nomega.so|80000|80000");
    assert_profile("prof", "repairs=0 warnings=0");
    assert_totals_agree("prof");
}

START_TEST(only_finds_both_namesakes) {
    build_namesakes(_i);
    ck_assert_int_eq(variant_run_with(_i, "--only inlined", "./app 300 1000 1").status, 0);
    ck_assert_str_eq(rows_of("ncalls", "inlined"), "alpha.so|600\nomega.so|2000");
    assert_profile("prof", ">inlined=2600 *>plugin_run=0 repairs=0 warnings=0");
}

START_TEST(throttling_one_namesake_leaves_the_other_whole) {
    build_namesakes(_i);
    ck_assert_int_eq(variant_run_with(_i, "--throttle", "./app 100000 10 0").status, 0);
    ck_assert(g_str_has_suffix(rows_of("ncalls", "plugin_run"), "\nomega.so|10"));
    ck_assert(g_str_has_suffix(rows_of("ncalls", "instance"), "\nomega.so|10"));
    assert_profile("prof", "inlined>omega=10 repairs=0 warnings=0");
    ck_assert_str_eq(
        query_text("prof", "SELECT DISTINCT callee FROM caller_totals WHERE caller = 'pass'"),
        "plugin_pass");
}

SUITE(interposition) {
    tcase_add_loop_test(tests, namesakes_in_two_plugins_have_their_own_rows, 0, PLAIN_VARIANTS);
    tcase_add_loop_test(tests, only_finds_both_namesakes, 0, PLAIN_VARIANTS);
    tcase_add_loop_test(tests, throttling_one_namesake_leaves_the_other_whole, 0, PLAIN_VARIANTS);
}
