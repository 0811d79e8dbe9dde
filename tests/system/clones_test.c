// Tests that gcc's clones of a function, which have hooks of their own, make one row.
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define NO_CLONES "-fno-ipa-cp -fno-ipa-sra"

static void build(const char *name, const char *flags) {
    shell_ok(
        "gcc -O3 $(callprof flags --compiler gcc --after-inlining) %s "
        "\"$PROGRAMS\"/clones/*.c -o %s",
        flags, name);
}

static void build_with_clones(const char *flags) {
    build("app", flags);
#ifdef __x86_64__
    shell_ok("nm app | grep -q descend.constprop.1");
    shell_ok("nm app | grep -q walk.constprop");
#endif
}

// Each row's and each edge's names, ncalls and ccalls.
static const char *counts_in(const char *folder) {
    return shell_ok("(cut -d, -f1-3 %s/profile.csv; cut -d, -f1-4 %s/callers.csv) | LC_ALL=C sort",
                    folder, folder);
}

static void assert_recursion_counts_once(struct csv_table table) {
    int descend = csv_function_row(table, "descend"), walk = csv_function_row(table, "walk");
    ck_assert_uint_eq(csv_count(table, descend, "ncalls"),
                      63 * csv_count(table, descend, "ccalls"));
    ck_assert_uint_eq(csv_count(table, walk, "ncalls"), 3 * csv_count(table, walk, "ccalls"));
    // These two spend all their time in themselves and in `relay`. Each edge is rounded.
    const int64_t rounding_ns = 20;
    int64_t surplus_ns =
        (int64_t)(csv_nanoseconds(table, descend, "cumtime") +
                  csv_nanoseconds(table, walk, "cumtime") -
                  csv_nanoseconds(table, descend, "tottime") -
                  csv_nanoseconds(table, walk, "tottime") -
                  csv_nanoseconds(table, csv_function_row(table, "relay"), "tottime"));
    ck_assert_int_le(ABS(surplus_ns), rounding_ns);
}

static const char *const variants[] = {"", "-g0", "-flto"};

START_TEST(the_counts_are_those_of_a_build_without_clones) {
    build_with_clones(variants[_i]);
    build("plain", NO_CLONES);
    shell_ok("callprof run -q -o cloned -- ./app && callprof run -q -o uncloned -- ./plain");
    ck_assert_str_eq(counts_in("cloned"), counts_in("uncloned"));
    ck_assert_str_eq(shell_ok("grep -c '^\"helper\"' cloned/profile.csv"), "2\n");
    assert_recursion_counts_once(csv_table_read("cloned/profile.csv"));
    assert_totals_agree("cloned");
    ck_assert_uint_eq(query_number("cloned", "SELECT count(*) FROM paths"),
                      query_number("uncloned", "SELECT count(*) FROM paths"));
    assert_contains(shell_ok("callprof diff uncloned cloned --metric ccalls"),
                    "0 changed, 0 new, 0 vanished");
}

START_TEST(a_func_finds_all_the_clones) {
    build_with_clones("");
    shell_ok("callprof run -q -o only --only descend --only scale -- ./app");
    assert_profile("only", ">descend=1000 descend>descend=62000 >scale=2000");

    shell_ok("callprof run -q -o prof --section round_of_calls --timer descend -- ./app");
    assert_recursion_counts_once(csv_table_read("prof/profile-round_of_calls.csv"));
    ck_assert_str_eq(query_text("prof", "SELECT name, count FROM timers"), "descend|1000");
    struct csv_table callers =
        csv_table_parse(shell_ok("callprof report prof --callers scale --format csv"), ',');
    ck_assert_int_eq(callers.rows, 1);
    ck_assert_uint_eq(csv_count(callers, 0, "ncalls"), 2000);
}

START_TEST(namesakes_stay_apart_when_no_symbol_has_a_file) {
    build_with_clones("");
    shell_ok("strip -g app && callprof run -q -o prof -- ./app");
    struct csv_table table = csv_table_read("prof/profile.csv");
    assert_recursion_counts_once(table);
    for (int row = 0; row < table.rows; row++) {
        if (!g_str_equal(csv_cell(table, row, "func"), "helper")) continue;
        ck_assert_ptr_null(strchr(csv_cell(table, row, "callers"), ';'));
    }
}

SUITE(clones) {
    tcase_add_test(tests, namesakes_stay_apart_when_no_symbol_has_a_file);
    tcase_add_loop_test(tests, the_counts_are_those_of_a_build_without_clones, 0,
                        G_N_ELEMENTS(variants));
    tcase_add_test(tests, a_func_finds_all_the_clones);
}
