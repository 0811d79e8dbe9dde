// Tests that no format lets a name's control characters act on a terminal.
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define ESCAPE "\033[2J"
#define SHORT_ESCAPE "\302\2332J"

static const char *const commands[] = {
    "report p --format csv",
    "report p --format csv -o /dev/tty",
    "report p --format json",
    "report p --format callgrind",
    "report p --format dot",
    "report p --format html",
    "report p",
    "diff q p --format csv",
    "diff q p --format markdown",
    "bench --runs 1 --format csv --workload \"$(cat name)=true\"",
};

START_TEST(a_terminal_gets_the_name_without_its_control_characters) {
    need_terminal();
    const char *name = "marked" ESCAPE SHORT_ESCAPE;
    write_file("name", name);
    struct profile *profile = sample_profile();
    sample_add_callee(profile, name, 5000);
    sample_save(profile, "p");
    sample_save(sample_profile(), "q");
    const char *shown = shell_ok("script -qec 'callprof %s' /dev/null", commands[_i]);
    assert_contains(shown, "marked");
    assert_lacks(shown, ESCAPE);
    assert_lacks(shown, SHORT_ESCAPE);
    assert_contains(shell_ok("callprof report p --format csv"), name);
}

SUITE(terminal_filter) {
    tcase_add_loop_test(tests, a_terminal_gets_the_name_without_its_control_characters, 0,
                        G_N_ELEMENTS(commands));
}
