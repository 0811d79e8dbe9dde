// The step that the first screen advises follows the build, and works when it is pasted.
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

#ifdef __x86_64__
enum { GCC_HOOKS_AFTER_INLINING = true };
#else
enum { GCC_HOOKS_AFTER_INLINING = false };
#endif

static const struct {
    const char *compiler;
    bool hooks_inlined;
} builds[] = {
    {"gcc -O2 -finstrument-functions", true},
    {"gcc -O0 -finstrument-functions", false},
    {"clang -O2 $(callprof flags --compiler clang)", false},
    {"gcc -O2 $(callprof flags --compiler gcc --after-inlining)", !GCC_HOOKS_AFTER_INLINING},
};

START_TEST(the_advice_fits_the_hooks) {
    shell_ok("%s -g \"$PROGRAMS/tiny_calls.c\" -o 'my app'", builds[_i].compiler);
    shell_ok("callprof run -o prof -- './my app' 1000000 2> screen");
    ck_assert_uint_eq(query_number("prof", "SELECT inlined_calls FROM run"),
                      builds[_i].hooks_inlined ? 1000000 : 0);
    assert_contains(read_file("screen"), "x slower; counts are exact.");
    const char *advice = shell_ok("grep '^  callprof ' screen");
    if (builds[_i].hooks_inlined && GCC_HOOKS_AFTER_INLINING) {
        ck_assert_str_eq(advice, "  callprof flags --after-inlining\n");
    } else {
        assert_contains(shell("%s", advice).err, "'./my app' 1000000 exited 0");
    }
}

START_TEST(a_section_for_each_of_thousands_of_calls_gets_a_warning) {
    variant_build(GCC_O2, "tiny_calls.c", "", "app");
    shell_ok("callprof run -o prof --section emitted --section main -- ./app %d", _i ? 2000 : 20);
    ck_assert_uint_eq(query_number("prof",
                                   "SELECT count(*) FROM warnings WHERE kind = 'many_sections'"
                                   " AND message LIKE '--section emitted made 2000 sections%'"),
                      _i);
    assert_profile("prof", _i ? "warnings=1" : "warnings=0");
}

SUITE(advice) {
    tcase_add_loop_test(tests, the_advice_fits_the_hooks, 0, G_N_ELEMENTS(builds));
    tcase_add_loop_test(tests, a_section_for_each_of_thousands_of_calls_gets_a_warning, 0, 2);
}
