// A kill that lands in an exit hook. Stepping through the hook needs x86-64's trap flag.
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

#ifdef __x86_64__
// The first has the fast path, and the second the general one.
static const char *const clocks[] = {"", "--clock monotonic"};

START_TEST(no_time_is_counted_twice_wherever_a_kill_cuts_the_hook_short) {
    variant_build(GCC_O2, "hosts/killed_in_hook.c", "", "app");
    ck_assert_int_eq(variant_run_with(GCC_O2, clocks[_i], "./app").status, 0);
    ck_assert_uint_gt(query_number("prof", "SELECT evened_out FROM run"), 0);
    // Each edge's time is rounded on its own.
    ck_assert_str_eq(query_text("prof",
                                "SELECT thread, sum(tottime_ns) self,"
                                " sum(cumtime_ns * (caller = 0)) outermost FROM edges"
                                " GROUP BY thread HAVING abs(self - outermost) > count(*)"),
                     "");
    assert_totals_are_evened_out("prof");
    // The sleep stays where it was spent.
    ck_assert_uint_eq(query_number("prof",
                                   "SELECT count(*) FROM edges JOIN functions f ON f.id = callee"
                                   " WHERE func = 'inner' AND tottime_ns > 900000"),
                      query_number("prof", "SELECT count(DISTINCT thread) FROM edges"));
}

SUITE(cut_hook) {
    tcase_add_loop_test(tests, no_time_is_counted_twice_wherever_a_kill_cuts_the_hook_short, 0,
                        G_N_ELEMENTS(clocks));
}
#endif
