// Keeps a command apart from the terminal: it gets no input, its output is dropped, and it runs in
// a session of its own, whose process group can be killed as a whole.
#ifndef CALLPROF_ENCLOSURE_H
#define CALLPROF_ENCLOSURE_H

#include <glib.h>
#include <stdbool.h>

enum { ERROR_TAIL_SIZE = 1024 };

struct enclosure {
    int errors[2];  // a pipe from the command's standard error; -1 once an end is closed
    size_t tail_size;
    char tail[ERROR_TAIL_SIZE];  // the latest of what came through it
};

// False, with errno set, on failure.
bool enclosure_open(struct enclosure *enclosure);
// In the forked process, before exec. False, with errno set, on failure.
bool enclosure_enter(const struct enclosure *enclosure);
// In the launcher, after the fork.
void enclosure_leave(struct enclosure *enclosure);
// Takes what the pipe holds, without waiting.
void enclosure_read(struct enclosure *enclosure);
void enclosure_close(struct enclosure *enclosure);

// The last line of standard error that is not blank, or NULL. The caller frees it.
char *enclosure_last_line(const struct enclosure *enclosure);

#endif
