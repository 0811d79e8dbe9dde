// Runs shell commands for tests.
#include "tests/support/shell.h"

#include <check.h>
#include <sys/wait.h>

#include "tests/support/suite.h"

const char *keep(char *text) {
    static GPtrArray *kept;
    if (!kept) kept = g_ptr_array_new();
    g_ptr_array_add(kept, text);
    return text;
}

static char **test_environment(void) {
    g_autofree char *path = g_strconcat(BUILD_FOLDER ":", g_getenv("PATH"), NULL);
    char **environment = g_environ_setenv(g_get_environ(), "PATH", path, TRUE);
    environment =
        g_environ_setenv(environment, "LIBCALLPROF", BUILD_FOLDER "/libcallprof.so", TRUE);
    environment = g_environ_setenv(environment, "SOURCE", SOURCE_FOLDER, TRUE);
    return g_environ_setenv(environment, "PROGRAMS", SOURCE_FOLDER "/tests/programs", TRUE);
}

static struct outcome run_command(const char *command) {
    const char *arguments[] = {"/bin/bash", "-c", command, NULL};
    g_auto(GStrv) environment = test_environment();
    char *out = NULL;
    char *err = NULL;
    int status = 0;
    ck_assert(g_spawn_sync(NULL, (char **)arguments, environment, G_SPAWN_DEFAULT, NULL, NULL, &out,
                           &err, &status, NULL));
    return (struct outcome){
        .status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
        .out = keep(out),
        .err = keep(err),
    };
}

struct outcome shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return run_command(command);
}

const char *shell_ok(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct outcome outcome = run_command(command);
    ck_assert_msg(outcome.status == 0, "`%.800s` exited %d: %.2000s%.800s", command, outcome.status,
                  outcome.err, outcome.out);
    return outcome.out;
}

void need_terminal(void) {
    if (shell("script -qec true /dev/null").status != 0) skip_test("a pseudo-terminal");
}

const char *read_file(const char *path) {
    char *text = NULL;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return keep(text);
}

void write_file(const char *path, const char *text) {
    ck_assert_msg(g_file_set_contents(path, text, -1, NULL), "cannot write %s", path);
}
