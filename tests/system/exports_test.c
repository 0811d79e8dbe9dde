// Opens the exports of real runs, and of a very large profile, in their real readers.
#include "tests/support/export_readers.h"
#include "tests/support/profile_checks.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// `build` is a compiler and its arguments.
static void profile_program(const char *build) {
    shell_ok("%s -g -finstrument-functions -o app && callprof run -q -o prof -- ./app", build);
    // Each edge's self time and cumtime are rounded from clock ticks, by under a nanosecond each.
    g_setenv("ROUNDING_NS", query_text("prof", "SELECT 2 * count(*) FROM edges"), TRUE);
}

static void profile_mixture(void) {
    profile_program("gcc -D_GNU_SOURCE -I\"$SOURCE/preload/include\" \"$PROGRAMS\"/exports/*.c");
}

START_TEST(recursion_threads_forks_and_statics_of_one_name_arrive) {
    profile_mixture();
    assert_profile("prof", "processes=2 threads=4");
    ck_assert_uint_eq(query_number("prof", "SELECT count(*) FROM functions WHERE func = 'helper'"),
                      2);
    assert_reader_agrees_in_full(_i, "prof");
}

START_TEST(a_section_arrives_with_its_open_calls) {
    profile_mixture();
    assert_contains(read_file("prof/profile-step.csv"), "\"main\",0,0,");
    assert_reader_agrees_in_full(_i, "prof --section step");
}

START_TEST(stacks_split_by_thread_or_process_keep_their_figures) {
    profile_mixture();
    assert_reader_agrees_in_full(_i, "prof --by thread");
    assert_reader_agrees_in_full(_i, "prof --by process");
}

START_TEST(overloads_stay_apart) {
    profile_program("g++ \"$PROGRAMS/hosts/shapes.cpp\"");
    assert_reader_agrees_in_full(_i, "prof");
}

START_TEST(a_truncated_path_tree_keeps_its_totals) {
    profile_program("gcc \"$PROGRAMS/hosts/many_paths.c\"");
    const char *printed = assert_reader_agrees(_i, "prof");
    assert_contains(printed, "totals only");
}

START_TEST(a_hundred_thousand_functions_arrive) {
    struct profile *profile = sample_profile();
    for (int i = 0; i < 100000; i++) {
        // Half of them share one name.
        g_autofree char *name = g_strdup_printf("function_%d", i % 2 ? i : 0);
        sample_add_callee(profile, name, 1 + i);
    }
    sample_save(profile, "p");
    assert_reader_agrees_in_full(_i, "p");
}

SUITE(exports) {
    tcase_add_loop_test(tests, recursion_threads_forks_and_statics_of_one_name_arrive, 0,
                        READER_COUNT);
    tcase_add_loop_test(tests, a_section_arrives_with_its_open_calls, 0, READER_PPROF);
    tcase_add_loop_test(tests, stacks_split_by_thread_or_process_keep_their_figures,
                        READER_SPEEDSCOPE, READER_COUNT);
    tcase_add_loop_test(tests, overloads_stay_apart, 0, READER_COUNT);
    tcase_add_loop_test(tests, a_truncated_path_tree_keeps_its_totals, READER_PPROF, READER_COUNT);
    tcase_add_loop_test(tests, a_hundred_thousand_functions_arrive, 0, READER_COUNT);
}
