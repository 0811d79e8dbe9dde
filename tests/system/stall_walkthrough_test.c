// The commands of docs/slow-calls.md, on the server that it describes.
#include "tests/support/csv_table.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// On a very busy machine, preempted calls can outlast 50 ms, and take the stall's place.
static void build_server_with_a_long_stall(void) {
    shell_ok(
        "sed 's/SAVE_MS = 50/SAVE_MS = 900/' \"$SOURCE/scripts/example/server.c\" >server.c && "
        "cc -O2 -pthread $(callprof flags --after-inlining) server.c -o server");
}

START_TEST(the_first_screens_command_explains_the_stall) {
    build_server_with_a_long_stall();
    struct outcome run = shell("callprof run -o prof -- ./server");
    ck_assert_int_eq(run.status, 0);
    assert_contains(run.err, "Slowest: handle_request took ");
    assert_contains(run.err, "\n  callprof report prof --slowest handle_request\n");
    const char *text = shell_ok("callprof report prof --slowest handle_request --top 1");
    assert_contains(text, "1.00M calls returned");
    assert_contains(text, "main > serve > handle_request\n");
    assert_contains(text, " in lock_table, mostly blocked.\n");
    struct csv_table table = csv_table_read("prof/profile.csv");
    int row = csv_function_row(table, "handle_request");
    ck_assert_uint_gt(csv_nanoseconds(table, row, "max"), 100 * csv_nanoseconds(table, row, "p99"));
    assert_contains(read_file("prof/slowest.csv"), "\"save_table > write_to_disk\"");
    shell_ok("callprof report prof --format trace -o trace.json");
    assert_contains(read_file("trace.json"), "\"name\": \"write_to_disk\"");
}

static const char *const modes[][3] = {
    {"--clock sampled", "--slowest handle_request", "--clock sampled does not time single calls"},
    {"--clock cpu", "--format trace", "run without --clock cpu"},
};

START_TEST(other_clocks_say_what_they_lack) {
    shell_ok(
        "sed 's/REQUESTS = 1000000, SAVE_AFTER = 700000/REQUESTS = 100, SAVE_AFTER = 70/' "
        "\"$SOURCE/scripts/example/server.c\" >server.c && "
        "cc -O2 -pthread $(callprof flags) server.c -o server");
    shell_ok("callprof run -q -o prof %s -- ./server", modes[_i][0]);
    struct outcome report = shell("callprof report prof %s", modes[_i][1]);
    ck_assert_int_eq(report.status, 2);
    assert_contains(report.err, modes[_i][2]);
}

SUITE(stall_walkthrough) {
    tcase_add_test(tests, the_first_screens_command_explains_the_stall);
    tcase_add_loop_test(tests, other_clocks_say_what_they_lack, 0, G_N_ELEMENTS(modes));
}
