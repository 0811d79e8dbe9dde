// timers.json and the `timers` format.
#include "report/folder/folder.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define MS UINT64_C(1000000)

static void write_profile(const char *folder, bool with_phases) {
    g_autoptr(Profile) profile = profile_new();
    profile_set_run(profile, &(struct run){.clock = "wall", .wall_ns = 1000 * MS});
    profile_add_process(profile, &(struct process){.pid = 1, .rank = NO_RANK});
    if (with_phases) {
        uint32_t train = profile_add_timer(profile, NO_PARENT, "train", 2, 600 * MS);
        uint32_t eval = profile_add_timer(profile, NO_PARENT, "e\"v\033al", 1, 100 * MS);
        profile_add_timer(profile, eval, "queue", 1, 250 * MS);
        profile_add_timer(profile, train, "step", 8, 400 * MS);
    }
    ck_assert(folder_write(profile, folder, true, NULL));
}

START_TEST(timers_json_is_one_node_whose_self_times_are_never_negative) {
    write_profile("p", true);
    ck_assert_str_eq(shell_ok("tr -d ' \\n\"' < p/timers.json"),
                     "{name:root,total:1.000000000,count:1,self:0.300000000,children:["
                     "{name:train,total:0.600000000,count:2,self:0.200000000,children:["
                     "{name:step,total:0.400000000,count:8,self:0.400000000}]},"
                     "{name:e\\v\\u001Bal,total:0.100000000,count:1,self:0.000000000,children:["
                     "{name:queue,total:0.250000000,count:1,self:0.250000000}]}]}");
}

START_TEST(the_text_is_an_indented_tree_of_all_profiles_given) {
    write_profile("p", true);
    write_profile("q", true);
    const char *text = shell_ok("callprof report p q --format timers");
    assert_contains(text,
                    " run%   total    self  count     mean  phase\n"
                    "100.0  2.00 s  600 ms      1   2.00 s  root\n"
                    " 60.0  1.20 s  400 ms      4   300 ms    train\n"
                    " 40.0  800 ms  800 ms     16  50.0 ms      step\n"
                    " 10.0  200 ms    0 ns      2   100 ms    e\"val\n"
                    " 25.0  500 ms  500 ms      2   250 ms      queue\n");
    assert_contains(text, "more than their parent");
    assert_contains(shell("callprof report p --format timers --top 1").err, "--top does not apply");
}

START_TEST(a_profile_without_phases_has_no_tree_and_says_how_to_get_one) {
    write_profile("p", true);
    write_profile("p", false);
    ck_assert(!g_file_test("p/timers.json", G_FILE_TEST_EXISTS));
    struct outcome outcome = shell("callprof report p --format timers");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "no phases; mark some with CALLPROF_PHASE");
}

START_TEST(a_timers_json_of_the_users_is_kept) {
    write_file("timers.json", "mine");
    write_profile(".", true);
    ck_assert_str_eq(read_file("timers.json"), "mine");
    assert_contains(read_file("timers-2.json"), "train");
}

SUITE(timers) {
    tcase_add_test(tests, timers_json_is_one_node_whose_self_times_are_never_negative);
    tcase_add_test(tests, the_text_is_an_indented_tree_of_all_profiles_given);
    tcase_add_test(tests, a_profile_without_phases_has_no_tree_and_says_how_to_get_one);
    tcase_add_test(tests, a_timers_json_of_the_users_is_kept);
}
