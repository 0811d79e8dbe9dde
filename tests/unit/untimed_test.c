// Tests that times which were not measured stay empty in every format.
#include "report/model/untimed.h"
#include "report/commands/format_table.h"
#include "tests/support/csv_table.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

START_TEST(unmeasured_times_are_empty_through_the_store_and_a_merge) {
    struct profile *missed = sample_profile();
    profile_blank_times(missed);
    sample_save(missed, "missed");
    struct profile *timed = sample_with_timeline(sample_profile());
    sample_add_callee(timed, "apart", 2000);
    sample_save(timed, "timed");
    shell_ok("callprof report missed timed --format profile -o p");
    struct csv_table table = csv_table_read("p/profile.csv");
    ck_assert_str_eq(csv_cell(table, csv_function_row(table, "leaf"), "tottime"), "");
    ck_assert_str_eq(csv_cell(table, csv_function_row(table, "leaf"), "cumtime"), "");
    ck_assert_uint_eq(csv_count(table, csv_function_row(table, "leaf"), "ncalls"), 2);
    ck_assert_uint_eq(csv_nanoseconds(table, csv_function_row(table, "apart"), "tottime"), 2000);
    const char *text = shell_ok("callprof report p | tr -s ' '");
    assert_contains(text, " - - - 2 leaf");
    assert_contains(text, "100.0 2.00 us 2.00 us 3 apart");
    ck_assert_int_eq(shell("callprof diff timed p --fail-above 500%% --metric self").status, 2);

    g_autofree char *list = format_names(FOR_REPORT, LIST_COMMAS);
    g_auto(GStrv) names = g_strsplit(list, ", ", -1);
    for (char **name = names; *name; name++) {
        // 2^64 in any unit.
        assert_lacks(shell_ok("callprof report p --format %s -o %s && find %s -type f -exec zcat -f"
                              " {} + | tr -d '\\0.'",
                              *name, *name, *name),
                     "18446744");
    }
}

SUITE(untimed) {
    tcase_add_test(tests, unmeasured_times_are_empty_through_the_store_and_a_merge);
}
