// Runs shell commands for tests. In them, `callprof` is the build under test, $LIBCALLPROF its
// library, $SOURCE the project's root and $PROGRAMS the folder tests/programs.
#ifndef CALLPROF_TESTS_SHELL_H
#define CALLPROF_TESTS_SHELL_H

#include <glib.h>

// The text lasts until the test ends.
struct outcome {
    int status;  // 128+N after signal N
    const char *out, *err;
};

struct outcome shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Fails the test unless the command exits 0. Returns its standard output.
const char *shell_ok(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Skips the test where `script` cannot make a terminal, as in a chroot without /dev/pts.
void need_terminal(void);

// Hands `text` to the test, which frees it when it ends.
const char *keep(char *text);

const char *read_file(const char *path);
void write_file(const char *path, const char *text);

#define assert_contains(text, part) \
    ck_assert_msg(strstr((text), (part)), "\"%s\" is not in: %.1500s", (part), (text))
#define assert_lacks(text, part) \
    ck_assert_msg(!strstr((text), (part)), "\"%s\" is in: %.1500s", (part), (text))

#endif
