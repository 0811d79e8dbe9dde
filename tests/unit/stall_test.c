// Which long calls are stalls.
#include "report/model/stall.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/slow_profile.h"
#include "tests/support/suite.h"

// A loop of one second calls `f` as usual, and once more as `odd` says.
static const struct loop {
    const char *what;
    bool is_stall;
    uint64_t calls, usual_ns, usual_blocked_ns;
    struct call odd;
    uint64_t other_ns;  // of a second function that the loop calls as often
} loops[] = {
#define AT(start_ms, duration_ms) .start_ns = (start_ms)*MS, .duration_ns = (duration_ms)*MS
    {"work", true, 1000, 20 * US, .odd = {AT(500, 50)}},
    {"a lock", true, 1000, US, .odd = {AT(500, 50), .blocked_ns = 50 * MS}, 100 * US},
    {"a hang", true, 1000, 20 * US,
     .odd = {AT(200, 800), .blocked_ns = 800 * MS, .ending = CALL_UNFINISHED}, US},
    {"a first call's warm-up", false, 1000, 50, .odd = {.duration_ns = 900 * US}},
    {"a function that is called once", false, 0, 0, .odd = {AT(500, 50)}},
    {"too few calls", false, 3, US, .odd = {AT(500, 50)}},
    {"a little longer than usual", false, 20, 10 * MS, .odd = {AT(500, 50)}},
    {"preemption", false, 1000, 20 * US, .odd = {AT(500, 50), .preempted_ns = 43 * MS}},
    {"a jump", false, 1000, 20 * US, .odd = {AT(500, 50), .ending = CALL_CUT_OFF}},
    {"a wait for events", false, 100, MS, 990 * US, .odd = {AT(500, 300), .blocked_ns = 300 * MS}},
    {"a wait for the first job", false, 1000, US, .odd = {AT(0, 50), .blocked_ns = 50 * MS},
     100 * US},
    {"a wait after the last job", false, 1000, US,
     .odd = {AT(200, 800), .blocked_ns = 800 * MS, .ending = CALL_UNFINISHED}, 100 * US},
};

static const char *stalled_func(const struct profile *profile) {
    g_autoptr(Table) whole = table_new(profile, (struct scope){.kind = SCOPE_ALL});
    struct stall stall = stall_find(whole);
    return stall.slow ? profile_function(profile, stall.slow->call.function)->func : "";
}

static struct profile *begin_loop(void) {
    struct profile *profile = slow_profile_new(NO_RANK);
    slow_profile_keep(profile, "loop", (struct call){AT(0, 1000)});
    return profile;
}

START_TEST(only_a_call_that_is_long_for_no_ordinary_reason_is_a_stall) {
    const struct loop *loop = &loops[_i];
    g_autoptr(Profile) profile = begin_loop();
    slow_profile_count(profile, "loop>f", loop->calls, loop->usual_ns, loop->usual_blocked_ns);
    if (loop->other_ns) slow_profile_count(profile, "loop>g", loop->calls, loop->other_ns, 0);
    slow_profile_keep(profile, "loop>f", loop->odd);
    ck_assert_msg(g_str_equal(stalled_func(profile), loop->is_stall ? "f" : ""), "%s", loop->what);
}

START_TEST(a_request_whose_usual_wait_takes_far_longer_is_a_stall) {
    g_autoptr(Profile) profile = begin_loop();
    slow_profile_count(profile, "loop>handle", 100, MS, 0);
    slow_profile_count(profile, "loop>handle>query", 100, 900 * US, 900 * US);
    struct call call = {AT(500, 300), .blocked_ns = 300 * MS};
    slow_profile_keep(profile, "loop>handle", call);
    slow_profile_keep(profile, "loop>handle>query", call);
    ck_assert_str_eq(stalled_func(profile), "handle");
}

START_TEST(the_note_names_the_outermost_stalled_call_and_a_command) {
    sample_save(slow_profile_with_stall(NO_RANK), "my profile");
    assert_contains(shell_ok("callprof report 'my profile'"),
                    "Slowest: handle took 52.0 ms at 100 ms; its median is 20.0 us.\n"
                    "  callprof report 'my profile' --slowest handle\n");
}

SUITE(stall) {
    tcase_add_loop_test(tests, only_a_call_that_is_long_for_no_ordinary_reason_is_a_stall, 0,
                        G_N_ELEMENTS(loops));
    tcase_add_test(tests, a_request_whose_usual_wait_takes_far_longer_is_a_stall);
    tcase_add_test(tests, the_note_names_the_outermost_stalled_call_and_a_command);
}
