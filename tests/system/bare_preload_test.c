// LD_PRELOAD=libcallprof.so with no launcher, and the records that it can leave.
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

#define PRELOAD "LD_PRELOAD=\"$LIBCALLPROF\" "

static void build_app(void) {
    variant_build(GCC_O2, "hosts/small.c", "", "app");
}

static const char *only_profile(void) {
    return keep(g_strchomp(g_strdup(shell_ok("ls -d callprof-app-*"))));
}

START_TEST(the_profile_goes_to_the_starting_folder_and_is_named_in_one_line) {
    struct outcome outcome = shell(PRELOAD "./app chdir");
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_str_eq(outcome.out, "done\n");
    ck_assert(g_regex_match_simple("\\Acallprof: .*/callprof-app-\\d+/profile.csv\n\\z",
                                   outcome.err, 0, 0));
    assert_profile(only_profile(), ">main=1 main>leaf=3");
    assert_lacks(shell_ok("ls callprof-app-*"), "record");
}

START_TEST(a_process_without_hooks_writes_nothing) {
    struct outcome outcome = shell(PRELOAD "ls");
    ck_assert_str_eq(outcome.err, "");
    ck_assert_str_eq(shell_ok("ls"), "app\n");
}

START_TEST(variables_choose_the_folder_silence_and_the_decimal_mark) {
    struct outcome outcome = shell(
        "CALLPROF_DIR='new/my runs' CALLPROF_QUIET=1"
        " CALLPROF_DECIMAL_COMMA=1 " PRELOAD "./app");
    ck_assert_str_eq(outcome.err, "");
    assert_contains(shell_ok("cat new/my*/callprof-app-*/profile.csv"), "\"leaf\";3;3;0,");
}

START_TEST(an_unusable_folder_is_named_and_the_calls_are_kept) {
    struct outcome outcome = shell("CALLPROF_DIR=app/runs " PRELOAD "./app");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, "Not a directory");
    assert_contains(outcome.err, "callprof report ");
    const char *record = strstr(outcome.err, "callprof report ") + strlen("callprof report ");
    shell_ok("callprof report --format profile -o prof %s rm %s", record, record);
    assert_profile("prof", "main>leaf=3");
}

START_TEST(a_file_that_took_standard_errors_place_is_left_alone) {
    shell_ok(PRELOAD "./app reuse-stderr");
    ck_assert_str_eq(read_file("own-file"), "");
    assert_profile(only_profile(), "main>leaf=3");
}

START_TEST(a_closed_or_broken_standard_error_does_no_harm) {
    shell_ok(_i ? PRELOAD "./app 2>&-" : "exec 2> >(true); wait $!; " PRELOAD "./app");
    assert_profile(only_profile(), "main>leaf=3");
}

START_TEST(a_program_that_gave_up_its_rights_says_how_to_finish) {
    const char *request = _i ? "chroot" : "setuid";
    if (shell("./app %s", request).status != 0) skip_test("root's rights");
    struct outcome outcome = shell(PRELOAD "./app %s", request);
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, "finish it with: callprof report");
    shell_ok("callprof report callprof-app-*");
    assert_profile(only_profile(), "main>leaf=3 warnings=0");
}

static const char *const limits[] = {"-f 0",     "-f 100",  "-n 4",  "-u 1",
                                     "-v 12000", "-d 4000", "-s 100"};

START_TEST(under_a_hard_limit_the_program_runs_and_the_outcome_is_stated) {
    struct outcome outcome = shell("ulimit %s; " PRELOAD "exec ./app", limits[_i]);
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_str_eq(outcome.out, "done\n");
    if (strstr(outcome.err, "calls are lost")) return;
    ck_assert(g_regex_match_simple("callprof: (wrote|.*finish it with)", outcome.err, 0, 0));
    shell_ok("callprof report callprof-app-*");
    assert_profile(only_profile(), "main>leaf=3");
}

static const struct {
    const char *scenario;
    int status;
} endings[] = {
    {"exit_from_deep", 3},
    {"immediate_exit", 4},
    {"exit_from_a_thread", 6},
    {"exit_from_a_handler", 10},
    {"abort", 134},
    {"exit_with_a_timer_running", 7},
    {"a_crash", 139},
    {"sigkill", 137},
};

START_TEST(after_any_ending_report_finishes_the_profile) {
    variant_build(GCC_O2, "scenarios/endings.c", "", "app");
    struct outcome outcome =
        shell("ulimit -c 0; " PRELOAD "./app %s_leaves_a_profile", endings[_i].scenario);
    ck_assert_int_eq(outcome.status, endings[_i].status);
    shell_ok("callprof report callprof-app-*");
    assert_profile(only_profile(), strchr(outcome.out, ' '));
    assert_totals_agree(only_profile());
}

START_TEST(each_forked_child_writes_its_own_folder) {
    variant_build(_i, "scenarios/processes.c", "", "app");
    const char *expectations = shell_ok(PRELOAD "./app a_forked_child_has_its_own_counts");
    ck_assert_str_eq(shell_ok("ls callprof-app-*/profile.csv | wc -l"), "4\n");
    shell_ok("callprof report . --format profile -o prof");
    assert_profile("prof", expectations);
}

static const char *const damages[][2] = {
    {"truncate -s 9000 $record", "truncated"},
    {"echo 'plain text' > $record", "not a callprof record"},
    {"printf '\\377' | dd of=$record bs=1 seek=8 conv=notrunc", "another version"},
};

START_TEST(a_bad_record_gets_its_cause_and_is_kept) {
    variant_build(GCC_O2, "hosts/callbacks.c", "", "app");
    shell(PRELOAD "./app die");
    struct outcome outcome =
        shell("record=$(echo callprof-app-*/*.record); %s; callprof report callprof-app-*",
              damages[_i][0]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, damages[_i][1]);
    shell_ok("ls callprof-app-*/*.record");
}

SUITE(bare_preload) {
    tcase_add_checked_fixture(tests, build_app, NULL);
    tcase_add_test(tests, the_profile_goes_to_the_starting_folder_and_is_named_in_one_line);
    tcase_add_test(tests, a_process_without_hooks_writes_nothing);
    tcase_add_test(tests, variables_choose_the_folder_silence_and_the_decimal_mark);
    tcase_add_test(tests, an_unusable_folder_is_named_and_the_calls_are_kept);
    tcase_add_test(tests, a_file_that_took_standard_errors_place_is_left_alone);
    tcase_add_loop_test(tests, a_closed_or_broken_standard_error_does_no_harm, 0, 2);
    tcase_add_loop_test(tests, a_program_that_gave_up_its_rights_says_how_to_finish, 0, 2);
    tcase_add_loop_test(tests, under_a_hard_limit_the_program_runs_and_the_outcome_is_stated, 0,
                        G_N_ELEMENTS(limits));
    tcase_add_loop_test(tests, after_any_ending_report_finishes_the_profile, 0,
                        G_N_ELEMENTS(endings));
    tcase_add_loop_test(tests, each_forked_child_writes_its_own_folder, 0, PLAIN_VARIANTS);
    tcase_add_loop_test(tests, a_bad_record_gets_its_cause_and_is_kept, 0, G_N_ELEMENTS(damages));
}
