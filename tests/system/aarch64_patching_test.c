// Patching on AArch64, under qemu-user. `make check-aarch64` runs it.
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

// Emulated hooks can be too slow for any function to seem short, so --only retires them instead.
static void assert_patched(int variant, const char *flags, const char *words, const char *counts) {
    variant_build(variant, "modes/hot.c", flags, "app");
    struct outcome outcome = variant_run_with(variant, "--only work --only rare",
                                              keep(g_strconcat("./app ", words, NULL)));
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.out, "patched read-only");
    assert_profile("prof", counts);
}

START_TEST(calls_through_the_plt_are_patched_under_running_threads) {
    assert_patched(_i, "", "threads", ">work=4 work>rare=200 warnings=0");
}

START_TEST(calls_without_a_plt_are_patched_while_there_is_one_thread) {
    assert_patched(_i, "-fno-plt", "", ">work=1 work>rare=50");
}

SUITE(aarch64_patching) {
    for (int variant = 0; g_getenv("LIBCALLPROF_AARCH64") && variant < variant_count; variant++) {
        if (!variants[variant].emulated) continue;
        tcase_add_loop_test(tests, calls_through_the_plt_are_patched_under_running_threads, variant,
                            variant + 1);
        tcase_add_loop_test(tests, calls_without_a_plt_are_patched_while_there_is_one_thread,
                            variant, variant + 1);
    }
}
