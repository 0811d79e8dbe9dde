// Large and real programs.
#include <jansson.h>

#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

#define DUKTAPE "/usr/share/duktape"

START_TEST(ncalls_equals_gcovs_count_on_duktape) {
    if (!g_file_test(DUKTAPE "/duktape.c", G_FILE_TEST_EXISTS)) skip_test("duktape-dev");
    shell_ok("gcc -O0 -g -finstrument-functions --coverage -c " DUKTAPE
             "/duktape.c &&"
             " gcc -I" DUKTAPE
             " --coverage \"$PROGRAMS/hosts/duktape.c\" duktape.o -lm -o app &&"
             " callprof run -q -o prof -- ./app");
    json_auto_t *coverage = json_loads(shell_ok("gcov --json-format --stdout duktape.o"), 0, NULL);
    struct csv_table table = csv_table_read("prof/profile.csv");
    int compared = 0;
    size_t file_index, function_index;
    json_t *file, *function;
    json_array_foreach(json_object_get(coverage, "files"), file_index, file) {
        json_array_foreach(json_object_get(file, "functions"), function_index, function) {
            const char *name = json_string_value(json_object_get(function, "name"));
            uint64_t count = json_integer_value(json_object_get(function, "execution_count"));
            if (count == 0) continue;  // as gcov also says of always_inline functions that ran
            ck_assert_msg(csv_count(table, csv_function_row(table, name), "ncalls") == count,
                          "the count of %s differs from gcov's", name);
            compared++;
        }
    }
    ck_assert_int_gt(compared, 400);
    assert_profile("prof", "repairs=300..100000 lost=0");
    assert_totals_agree("prof");
}

START_TEST(functions_have_no_small_cap) {
    enum { COUNT = 5000 };
    g_autoptr(GString) source = g_string_new("void f0(void) {}\n");
    for (int i = 1; i < COUNT; i++) {
        g_string_append_printf(source, "void f%d(void) { f%d(); }\n", i, i - 1);
    }
    g_string_append_printf(source, "int main(void) { f%d(); f%d(); }\n", COUNT - 1, COUNT - 1);
    write_file("many.c", source->str);
    shell_ok("clang -finstrument-functions many.c -o app && callprof run -q -o prof -- ./app");
    ck_assert_uint_eq(query_number("prof",
                                   "SELECT count(DISTINCT func) FROM function_totals"
                                   " WHERE ncalls = 2 AND func GLOB 'f[0-9]*'"),
                      COUNT);
    assert_totals_agree("prof");
}

START_TEST(past_the_path_budget_counts_and_totals_stay_exact) {
    variant_build(_i, "hosts/many_paths.c", "", "app");
    ck_assert_int_eq(variant_run(_i, "./app").status, 0);
    assert_profile("prof",
                   "main>left=1 left>left=262144 right>left=262143 left>right=262144"
                   " right>right=262143 main>afterwards=1 lost=0");
    assert_totals_agree("prof");
    ck_assert_uint_lt(query_number("prof", "SELECT count(*) FROM paths"), 300000);
    ck_assert_uint_gt(query_number("prof", "SELECT sum(ncalls) FROM paths WHERE function = 0"), 0);
}

START_TEST(a_hundred_thousand_short_threads_fit_in_256_mb) {
    variant_build(GCC_O2, "hosts/short_threads.c", "", "app");
    struct outcome outcome = variant_run(GCC_O2, "./app");
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_uint_lt(g_ascii_strtoull(outcome.out, NULL, 10), 256 << 10);
    assert_profile("prof", ">work=100000 work>leaf=100000 threads=1002..1100 lost=0");
    assert_contains(read_file("prof/threads.csv"), "\"other threads\"");
    assert_totals_agree("prof");
}

START_TEST(three_hundred_tests_under_ctest_give_one_profile) {
    if (shell("command -v ctest").status != 0) skip_test("CMake");
    variant_build(GCC_O2, "hosts/small.c", "", "app");
    shell_ok(
        "printf 'add_test(test%%d ./app)\\n' {1..300} > CTestTestfile.cmake &&"
        " callprof run -q -o prof -- ctest -j2");
    assert_profile("prof", ">main=300 main>leaf=900 processes=300 warnings=0");
    ck_assert_str_eq(query_text("prof", "SELECT DISTINCT ending FROM processes"), "exited 0");
}

START_TEST(openmp_threads_each_have_their_rows) {
    variant_build(_i, "hosts/openmp.c", "-fopenmp", "app");
    ck_assert_int_eq(variant_run(_i, "./app").status, 0);
    assert_profile("prof", "*>square=1000 threads=4 repairs=0");
    struct csv_table threads = csv_table_read("prof/threads.csv");
    for (int row = 0; row < threads.rows; row++) {
        if (!g_str_equal(csv_cell(threads, row, "func"), "square")) continue;
        ck_assert_uint_eq(csv_count(threads, row, "ncalls"), 250);
    }
}

SUITE(scale) {
    tcase_add_test(tests, ncalls_equals_gcovs_count_on_duktape);
    tcase_add_test(tests, functions_have_no_small_cap);
    tcase_add_loop_test(tests, past_the_path_budget_counts_and_totals_stay_exact, 0,
                        PLAIN_VARIANTS);
    tcase_add_test(tests, a_hundred_thousand_short_threads_fit_in_256_mb);
    tcase_add_test(tests, three_hundred_tests_under_ctest_give_one_profile);
    tcase_add_loop_test(tests, openmp_threads_each_have_their_rows, 0, PLAIN_VARIANTS);
}
