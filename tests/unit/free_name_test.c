// Numbering the names that are taken.
#include "report/base/free_name.h"

#include "tests/support/shell.h"
#include "tests/support/suite.h"

static bool is_listed(const char *name, const void *list) {
    return g_strv_contains(list, name);
}

START_TEST(the_first_free_number_goes_before_the_suffix) {
    const char *taken[] = {"a.json", "a-2.json", "a-4.json", NULL};
    ck_assert_str_eq(keep(free_name("a", '-', ".json", is_listed, taken)), "a-3.json");
    ck_assert_str_eq(keep(free_name("b", '-', ".json", is_listed, taken)), "b.json");
}

START_TEST(a_numbered_name_is_taken_like_any_other) {
    g_autoptr(NameSet) set = name_set_new(NAMES_EXACT, '-');
    const char *steps[][2] = {{"a-3", "a-3"}, {"a", "a"},       {"a", "a-2"},
                              {"a", "a-4"},   {"a-2", "a-2-2"}, {"A", "A"}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        ck_assert_str_eq(keep(name_set_add_free(set, steps[i][0], "")), steps[i][1]);
    }
}

START_TEST(file_names_that_differ_in_case_or_encoding_are_namesakes) {
    g_autoptr(NameSet) set = name_set_new(NAMES_OF_FILES, '~');
    ck_assert(name_set_add(set, "\u00c9.csv"));
    ck_assert(!name_set_add(set, "\u00e9.CSV"));
    ck_assert_str_eq(keep(name_set_add_free(set, "e\u0301", ".csv")), "e\u0301~2.csv");
}

SUITE(free_name) {
    tcase_add_test(tests, the_first_free_number_goes_before_the_suffix);
    tcase_add_test(tests, a_numbered_name_is_taken_like_any_other);
    tcase_add_test(tests, file_names_that_differ_in_case_or_encoding_are_namesakes);
}
