// Sudden death, and running out of memory or disk space.
#include <signal.h>

#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

enum { KILLS = 200, LATEST_KILL_US = 8000 };

START_TEST(a_kill_at_any_moment_leaves_totals_that_agree) {
    int variant = _i % PLAIN_VARIANTS;
    variant_build(variant, "hosts/busy.c", "", "app");
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    int moment_us = g_rand_int_range(random, 1, LATEST_KILL_US);
    struct outcome outcome = variant_run(variant, keep(g_strdup_printf("./app %d", moment_us)));
    ck_assert_int_eq(outcome.status, 128 + SIGKILL);
    ck_assert_str_eq(query_text("prof", "SELECT ending FROM run"), "was killed by SIGKILL");
    assert_profile("prof", ">main=1 lost=0 warnings=0");
    assert_totals_are_evened_out("prof");
}

// `output` is growing.c's: the number of calls that it made.
static void assert_each_call_is_counted_or_stated_lost(const char *output) {
    uint64_t lost = query_number("prof", "SELECT lost_calls FROM run");
    ck_assert_uint_eq(query_number("prof", "SELECT sum(ncalls) FROM edges") + lost,
                      g_ascii_strtoull(output, NULL, 10));
    if (lost) assert_contains(query_text("prof", "SELECT message FROM warnings"), "ran out of");
    assert_totals_agree("prof");
}

START_TEST(the_program_finishes_whichever_request_for_memory_fails) {
    variant_build(GCC_O2, "hosts/fail_nth.c", "", "fail_nth");
    variant_build(GCC_O2, "hosts/growing.c", "", "app");
    uint64_t losses = 0;
    // The last round is the first in which nothing fails.
    for (uint64_t n = 1, requests = 0; n <= requests + 1; n++) {
        struct outcome outcome = shell(
            "rm -rf prof callprof-app-*; ./fail_nth %d %s"
            " \"$LIBCALLPROF\" ./app",
            (int)n, _i ? "onwards" : "once");
        ck_assert_msg(outcome.status == 0, "with request %d failing, it exited %d", (int)n,
                      outcome.status);
        requests = g_ascii_strtoull(read_file("requests"), NULL, 10);
        if (strstr(outcome.err, "this process's calls are lost")) continue;
        shell_ok("mv callprof-app-* prof");
        assert_each_call_is_counted_or_stated_lost(outcome.out);
        losses += query_number("prof", "SELECT lost_calls > 0 FROM run");
    }
    ck_assert_uint_gt(losses, 10);
}

// Runs the command after `mount`, in a mount namespace of its own.
static struct outcome with_mount(const char *mount, const char *command) {
    shell_ok("mkdir disk");
    if (shell("unshare -rm mount -t tmpfs none disk").status != 0) skip_test("unshare -rm");
    write_file("commands", command);
    return shell("unshare -rm bash -c '%s && . ./commands'", mount);
}

static struct outcome with_small_disk(const char *command) {
    return with_mount("mount -t tmpfs -o size=2M none disk", command);
}

START_TEST(a_disk_that_fills_up_costs_calls_and_not_the_program) {
    variant_build(_i, "hosts/growing.c", "", "app");
    struct outcome outcome = with_small_disk(
        "callprof run -q -o disk/prof -- ./app disk/filler && cp -r disk/prof prof");
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    assert_contains(outcome.err, "lost");
    assert_each_call_is_counted_or_stated_lost(outcome.out);
}

START_TEST(a_profile_that_does_not_fit_can_be_read_from_its_records) {
    variant_build(GCC_O2, "hosts/small.c", "", "app");
    struct outcome outcome = with_small_disk(
        "callprof run -o disk/prof -- sh -c './app; cat /dev/zero > disk/filler; exit 3';"
        " echo status $?; callprof report disk/prof/callprof-records-* --format profile -o prof");
    assert_contains(outcome.out, "status 3");
    assert_contains(outcome.err, "read them with: callprof report");
    assert_profile("prof", "main>leaf=3");
}

START_TEST(a_bare_preload_on_a_full_disk_says_how_to_finish) {
    variant_build(GCC_O2, "hosts/small.c", "", "app");
    struct outcome outcome = with_small_disk(
        "cat /dev/zero > disk/filler; CALLPROF_DIR=disk LD_PRELOAD=\"$LIBCALLPROF\" ./app &&"
        " rm disk/filler && callprof report disk/callprof-app-* && cp -r disk/callprof-app-* prof");
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    assert_contains(outcome.err, "finish it with: callprof report");
    assert_profile("prof", "main>leaf=3 lost=0");
}

// The record cannot live on ramfs, as it cannot on btrfs, overlayfs or NFS.
static const char *const awkward_mounts[] = {
    "mount -t ramfs none disk",
    "mount -t ramfs none disk && mount -t ramfs none /dev/shm",
    "mount -t ramfs none disk && mount -t tmpfs -o ro none /dev/shm",
};

START_TEST(a_folder_that_cannot_hold_the_record_still_gets_its_profile) {
    variant_build(GCC_O2, "hosts/growing.c", "", "app");
    struct outcome outcome = with_mount(
        awkward_mounts[_i / 2],
        _i % 2 ? "callprof run -o disk/prof -- ./app && cp -r disk/* prof"
               : "CALLPROF_DIR=disk LD_PRELOAD=\"$LIBCALLPROF\" ./app && cp -r disk/* prof");
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    assert_profile("prof", "main>descend=3 descend>descend=5997 descend>leaf=6000 warnings=0");
    assert_lacks(shell_ok("ls prof"), "record");
}

START_TEST(a_record_in_shared_memory_survives_a_kill) {
    variant_build(GCC_O2, "hosts/callbacks.c", "", "app");
    with_mount("mount -t ramfs none disk && mount -t tmpfs none /dev/shm",
               "CALLPROF_DIR=disk LD_PRELOAD=\"$LIBCALLPROF\" ./app die;"
               " callprof report disk/* && cp -r disk/* prof && ls /dev/shm > left");
    assert_profile("prof", "main>direct=1 >in_thread=1");
    ck_assert_str_eq(read_file("left"), "");
}

SUITE(losses) {
    tcase_add_loop_test(tests, a_folder_that_cannot_hold_the_record_still_gets_its_profile, 0,
                        2 * G_N_ELEMENTS(awkward_mounts));
    tcase_add_test(tests, a_record_in_shared_memory_survives_a_kill);
    tcase_add_loop_test(tests, a_kill_at_any_moment_leaves_totals_that_agree, 0, KILLS);
    tcase_add_loop_test(tests, the_program_finishes_whichever_request_for_memory_fails, 0, 2);
    tcase_add_loop_test(tests, a_disk_that_fills_up_costs_calls_and_not_the_program, 0,
                        PLAIN_VARIANTS);
    tcase_add_test(tests, a_profile_that_does_not_fit_can_be_read_from_its_records);
    tcase_add_test(tests, a_bare_preload_on_a_full_disk_says_how_to_finish);
}
