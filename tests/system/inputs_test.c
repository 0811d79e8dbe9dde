// Reading a profile is apart from finishing one.
#include "report/commands/environment.h"
#include "report/folder/input_read.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

static const char *all_files(void) {
    return shell_ok("find callprof-app-* -printf '%%p %%s %%T@\\n' | sort");
}

START_TEST(reading_an_unfinished_folder_changes_nothing_and_report_finishes_it) {
    variant_build(GCC_O2, "hosts/callbacks.c", "", "app");
    shell("LD_PRELOAD=\"$LIBCALLPROF\" ./app die");
    const char *before = all_files();
    assert_contains(before, ".record ");

    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) inputs = input_search((const char *const[]){".", NULL}, warnings, NULL);
    ck_assert(inputs && inputs->len == 1);
    const struct input *input = &g_array_index(inputs, struct input, 0);
    ck_assert_ptr_nonnull(input->unfinished);
    g_autoptr(Symbolizer) symbolizer = symbolizer_from_environment();
    g_autoptr(Profile) profile = input_read(input, (struct input_options){0}, 1, symbolizer, NULL);
    ck_assert(profile && profile->functions->len > 0);
    ck_assert_str_eq(all_files(), before);

    assert_contains(shell("callprof report .").err, "finished the profile in");
    assert_contains(all_files(), "profile.db ");
    assert_lacks(all_files(), ".record ");
}

SUITE(inputs) {
    tcase_add_test(tests, reading_an_unfinished_folder_changes_nothing_and_report_finishes_it);
}
