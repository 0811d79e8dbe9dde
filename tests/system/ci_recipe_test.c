// Runs the workflow of docs/ci.md on a small repository, as GitHub's runner would. The step that
// installs Debian's packages is left out, since a test must not change the machine.
#include <stdbool.h>

#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define COMMIT "git -c user.name=tests -c user.email=tests@example.invalid commit -qam "

// Leaves the text of each `run: |` in step1, step2, ...
static void extract_steps(void) {
    shell_ok(
        "awk '/run: [|]$/ { file = \"step\" ++count; next } !/^          /{ file = \"\" }"
        " file { print >file }' \"$SOURCE/docs/ci.md\"");
    ck_assert_str_eq(shell_ok("echo step*"), "step1 step2 step3\n");
}

// Its last commit changes how long `compile` sleeps.
static void make_repository(int before_ms, int after_ms) {
    shell_ok("mkdir -p project/tools && ln -s \"$SOURCE\" project/tools/callprof");
    write_file("project/Makefile", "app: app.c\n");
    write_file("project/input.txt", "");
    write_file("project/app.c",
               "#include <unistd.h>\n"
               "static void compile(void) { usleep(1000 * MS); }\n"
               "int main(void) { compile(); }\n");
    shell_ok(
        "cd project && sed -i 's/MS/(%d)/' app.c && git init -q && git add Makefile app.c "
        "input.txt && " COMMIT "base && sed -i 's/(%d)/(%d)/' app.c && " COMMIT "change",
        before_ms, before_ms, after_ms);
}

// The function `make` has the first step install the build under test without rebuilding it.
static struct outcome run_step(int number) {
    return shell(
        "export RUNNER_TEMP=\"$PWD\" GITHUB_PATH=\"$PWD/path\" "
        "GITHUB_STEP_SUMMARY=\"$PWD/summary\"\n"
        "touch path; PATH=$(tr '\\n' : <path)/usr/bin:/bin; unset MAKEFLAGS MAKELEVEL DESTDIR\n"
        "export BUILD=\"$(realpath --relative-to=\"$SOURCE\" '" BUILD_FOLDER
        "')\" LDCONFIG=true\n"
        "make() { if [ \"$2\" = tools/callprof ]; then set -- -o all \"$@\"; fi; command make "
        "\"$@\"; }\n"
        "cd project && set -e && . ../step%d",
        number);
}

START_TEST(the_workflow_fails_a_slower_pull_request_and_passes_a_faster_one) {
    bool slower = _i == 0;
    extract_steps();
    make_repository(slower ? 1 : 100, slower ? 100 : 1);
    for (int step = 1; step <= 2; step++) {
        struct outcome outcome = run_step(step);
        ck_assert_msg(outcome.status == 0, "step %d: %s", step, outcome.err);
    }
    ck_assert_int_eq(run_step(3).status, slower ? 1 : 0);
    const char *summary = read_file("summary");
    assert_contains(summary, slower ? "## Regression: " : "%) faster");
}

SUITE(ci_recipe) {
    tcase_add_loop_test(tests, the_workflow_fails_a_slower_pull_request_and_passes_a_faster_one, 0,
                        2);
}
