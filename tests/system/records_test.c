// Where records lie, how they grow, and what is left when one of them or their launcher is lost.
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

#define BARE "CALLPROF_DIR=bare LD_PRELOAD=\"$LIBCALLPROF\""

static void build_app(void) {
    variant_build(GCC_O2, "hosts/pressed.c", "", "app");
}

static const char *warnings_of(const char *folder) {
    return query_text(folder, "SELECT kind, message FROM warnings");
}

static const char *const disks[] = {
    "mount -t tmpfs none layers && mkdir layers/{l,u,w} &&"
    " mount -t overlay none -o lowerdir=layers/l,upperdir=layers/u,workdir=layers/w disk",
    "mount -t ramfs none disk",  // no record can live there, as on NFS
};
enum { OVERLAY };

// As in a container: `disk` is of the given kind, and /dev/shm is small.
static const char *in_container(int disk, const char *commands) {
    shell_ok("mkdir disk layers");
    write_file("mounts", keep(g_strconcat(disks[disk],
                                          " && mount -t tmpfs -o size=20M none /dev/shm", NULL)));
    if (shell("unshare -rm bash mounts").status != 0) skip_test("mounts under unshare -rm");
    write_file("commands", commands);
    return shell_ok("unshare -rm bash -ec '. ./mounts; . ./commands'");
}

START_TEST(a_killed_launchers_records_are_found_wherever_they_lie) {
    in_container(_i,
                 "callprof run -o disk/p -- sh -c './app - 5; ./app - 6; kill -9 $PPID' || true\n"
                 "callprof report disk/p --format profile -o prof\n"
                 "mount -t tmpfs none /dev/shm; callprof report disk/p &> later || true");
    assert_profile("prof", "main>descend=2 descend>descend=9");
    assert_lacks(warnings_of("prof"), "lost");
    assert_contains(read_file("later"), "may be missing");
}

START_TEST(ended_processes_do_not_fill_shared_memory) {
    // Each record takes about 1 MB. The pause lasts until the launcher has caught up.
    in_container(_i,
                 "callprof run -o disk/p -- sh -c 'for i in $(seq 25); do ./app - 12000; until"
                 " test $(du -sm /dev/shm | cut -f1) -le 4; do sleep .01; done; done'\n"
                 "cp -r disk/p prof; test -z \"$(ls /dev/shm)\"");
    assert_profile("prof", "main>descend=25 descend>descend=299975 warnings=0");
}

START_TEST(on_overlayfs_a_record_outgrows_shared_memory_and_its_end_is_seen) {
    in_container(OVERLAY,
                 "ulimit -s 65536; callprof run -o disk/p -- sh -c './app die 300000; true'\n"
                 "cp -r disk/p prof");
    assert_profile("prof", "main>descend=1 descend>descend=299999 warnings=0");
}

START_TEST(on_overlayfs_a_running_process_is_told_from_a_dead_one) {
    in_container(OVERLAY, "cd disk; " BARE
                          " ../app '!callprof report --pid $PPID > ../live;"
                          " callprof report bare > ../folder; kill -9 $PPID' 3 || true\n"
                          "callprof report bare; cp -r bare/* ../prof; test -z \"$(ls /dev/shm)\"");
    assert_contains(read_file("live"), "still running");
    assert_contains(read_file("folder"), "still running");
    assert_profile("prof", "main>descend=1 descend>descend=2");
}

START_TEST(a_run_whose_shared_memory_is_cleared_says_so) {
    shell_ok(
        "callprof run -o prof -- sh -c './app - 1; rm -r \"${CALLPROF_BOARD%%/*}\"; ./app - 1'");
    assert_contains(warnings_of("prof"), "lost_processes|");
    assert_contains(warnings_of("prof"), "enable-linger");
}

START_TEST(a_copy_of_the_folder_is_small) {
    shell_ok("%s ./app '!tar cf - . | head -c 99000000 | wc -c > size' 1",
             _i ? BARE : "callprof run --");
    ck_assert_uint_lt(g_ascii_strtoull(read_file("size"), NULL, 10), _i ? 20 << 20 : 1 << 20);
}

static const char *const growing_runs[] = {
    "callprof run -o prof -- unshare -r ./app chroot 300000",
    BARE " ./app - 300000 && mv bare/* prof",
    ("callprof run -o p -- sh -c 'kill -9 $PPID; ./app - 300000' | cat;"
     " callprof report p --format profile -o prof && rm -r \"$(readlink p/*/shared)\""),
};

START_TEST(a_record_grows_whoever_has_the_right_to_extend_it) {
    if (shell("unshare -r true").status != 0) skip_test("unshare -r");
    shell_ok("ulimit -s 65536; %s", growing_runs[_i]);
    assert_profile("prof", "main>descend=1 descend>descend=299999 lost=0");
}

START_TEST(the_memory_that_a_program_may_lock_stays_its_own) {
    // In a user namespace not even root is above the limit.
    if (shell("ulimit -l 8192 && unshare -U ./app lock 20000").status != 0) skip_test("mlockall");
    shell_ok("ulimit -l 8192; callprof run -o prof -- unshare -r ./app lock 20000");
    assert_profile("prof", "main>descend=1 descend>descend=19999 warnings=0");
}

START_TEST(a_file_size_limit_is_named_as_the_cause) {
    shell_ok("callprof run -o prof -- bash -c './app - 1; ulimit -f %d; ./app - 20000'",
             _i ? 300 : 10);
    assert_contains(warnings_of("prof"), "File too large");
}

// Each spoils the file $f.
static const char *const damages[] = {
    ": > $f",
    "truncate -s 100 $f",
    "printf nonsense | dd of=$f conv=notrunc",
    "yes | head -c 20000 | dd of=$f bs=4096 seek=2 conv=notrunc",
};

START_TEST(a_damaged_record_costs_only_its_own_calls_in_a_run) {
    write_file("damage", keep(g_strconcat("f=$(ls prof/*/*.record); ", damages[_i], NULL)));
    shell_ok("callprof run -o prof -- sh -c './app - 9; . ./damage; ./app - 3'");
    assert_profile("prof", "main>descend=1 descend>descend=2 processes=1");
    assert_contains(warnings_of("prof"), "lost_processes|");
}

START_TEST(a_damaged_record_costs_only_its_own_calls_in_a_report) {
    shell_ok(BARE " ./app die 9; f=$(ls bare/*/*); %s; " BARE
                  " ./app die 3; mkdir callprof-both;"
                  " cp bare/*/* callprof-both; callprof report bare --format profile -o prof &&"
                  " callprof finish callprof-both && test -e callprof-both/${f##*/}",
             damages[_i]);
    const char *const folders[] = {"prof", "callprof-both"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        assert_profile(folders[i], "main>descend=1 descend>descend=2 processes=1");
        assert_contains(warnings_of(folders[i]), "lost_processes|");
    }
}

START_TEST(a_process_in_another_time_namespace_is_timed_by_its_own_clock) {
    const char *shifted = "unshare -rTf --monotonic 1000000";
    if (shell("%s true", shifted).status != 0) skip_test("time namespaces");
    shell("%s callprof run -o prof -- %s ./app '!sleep .1; kill -9 $PPID' 1", _i ? shifted : "",
          _i ? "unshare -Tf --monotonic 0" : shifted);
    uint64_t wall_ns = query_number("prof", "SELECT wall_ns FROM processes");
    ck_assert_uint_ge(wall_ns, 100000000);
    ck_assert_uint_lt(wall_ns, UINT64_C(1000) * 1000000000);
}

START_TEST(where_forks_cannot_be_seen_a_childs_calls_put_the_counts_in_doubt) {
    shell_ok("cc \"$PROGRAMS/hosts/no_wipe.c\" -o no_wipe");
    shell_ok("callprof run -o prof -- ./no_wipe ./app - 3");
    assert_profile("prof", "main>descend=1 descend>descend=2 warnings=0");
    shell_ok("callprof run -o prof -- ./no_wipe ./app fork 3");
    assert_contains(warnings_of("prof"), "MADV_WIPEONFORK");
}

SUITE(records) {
    tcase_add_checked_fixture(tests, build_app, NULL);
    tcase_add_loop_test(tests, a_killed_launchers_records_are_found_wherever_they_lie, 0,
                        G_N_ELEMENTS(disks));
    tcase_add_loop_test(tests, ended_processes_do_not_fill_shared_memory, 0, G_N_ELEMENTS(disks));
    tcase_add_test(tests, on_overlayfs_a_record_outgrows_shared_memory_and_its_end_is_seen);
    tcase_add_test(tests, on_overlayfs_a_running_process_is_told_from_a_dead_one);
    tcase_add_test(tests, a_run_whose_shared_memory_is_cleared_says_so);
    tcase_add_loop_test(tests, a_copy_of_the_folder_is_small, 0, 2);
    tcase_add_loop_test(tests, a_record_grows_whoever_has_the_right_to_extend_it, 0,
                        G_N_ELEMENTS(growing_runs));
    tcase_add_test(tests, the_memory_that_a_program_may_lock_stays_its_own);
    tcase_add_loop_test(tests, a_file_size_limit_is_named_as_the_cause, 0, 2);
    tcase_add_loop_test(tests, a_damaged_record_costs_only_its_own_calls_in_a_run, 0,
                        G_N_ELEMENTS(damages));
    tcase_add_loop_test(tests, a_damaged_record_costs_only_its_own_calls_in_a_report, 0,
                        G_N_ELEMENTS(damages));
    tcase_add_loop_test(tests, a_process_in_another_time_namespace_is_timed_by_its_own_clock, 0, 2);
    tcase_add_test(tests, where_forks_cannot_be_seen_a_childs_calls_put_the_counts_in_doubt);
}
