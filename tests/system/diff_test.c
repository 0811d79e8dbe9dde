// Tests `callprof diff` on real builds of one project in two folders.
#include "tests/support/csv_table.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Both the program and its library have a static `helper`. `edit` is a sed script for the library.
static void profile_checkout(const char *name, int version, const char *edit) {
    shell_ok(
        "set -e; name=%s; library=libalpha.so.%d; mkdir $name-source; cd $name-source;"
        "cp \"$PROGRAMS/hosts/linked.c\" .; sed '%s' \"$PROGRAMS/hosts/library.c\" > library.c;"
        "cc $(callprof flags) -DNAME=alpha -shared -fPIC library.c -o $library;"
        "cc $(callprof flags) linked.c ./$library -o app-$name;"
        "callprof check app-$name; callprof run -q -o ../$name -- ./app-$name",
        name, version, edit);
}

START_TEST(a_rebuild_under_other_names_passes_the_strictest_gate) {
    profile_checkout("old", 1, "");
    profile_checkout("new", 2, "1i // The lines move down.");
    struct outcome outcome = shell("callprof diff old new --fail-above 0%%");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.out, "Compared app-old with app-new.");
    assert_contains(outcome.out, "0 changed, 0 new, 0 vanished, 6 with the same ncalls");
    assert_lacks(outcome.err, "warning");
}

START_TEST(an_added_call_fails_the_gate_and_is_named) {
    profile_checkout("old", 1, "");
    profile_checkout("new", 2, "s/return helper/helper(0); &/");
    struct outcome outcome = shell("callprof diff old new --fail-above 2%% --format csv");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "helper (library.c:2): 2 to 4, +100.0%");
    assert_lacks(outcome.err, "linked.c");
    ck_assert_uint_eq(csv_count(csv_table_parse(outcome.out, ','), 0, "ncalls_change"), 2);
}

SUITE(diff_builds) {
    tcase_add_test(tests, a_rebuild_under_other_names_passes_the_strictest_gate);
    tcase_add_test(tests, an_added_call_fails_the_gate_and_is_named);
}
