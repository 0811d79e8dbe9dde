// A bare preload under a seccomp filter that was there before the program, as in a container.
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

START_TEST(exec_is_given_up_only_if_the_program_adds_a_filter) {
    variant_build(GCC_O2, "hosts/filtered.c", "", "app");
    struct outcome outcome =
        shell("./app inside env LD_PRELOAD=\"$LIBCALLPROF\" ./app %s", _i ? "forbid" : "");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, _i ? "finish it with" : "wrote");
    shell_ok("callprof report callprof-app-* && mv callprof-app-* prof");
    assert_profile("prof", "main>leaf=1");
}

SUITE(inherited_filter) {
    tcase_add_loop_test(tests, exec_is_given_up_only_if_the_program_adds_a_filter, 0, 2);
}
