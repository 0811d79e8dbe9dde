// Keeps a command apart from the terminal, and remembers the end of its standard error.
#include "report/launch/enclosure.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { PIPE_CAPACITY = 65536 };

bool enclosure_open(struct enclosure *enclosure) {
    *enclosure = (struct enclosure){.errors = {-1, -1}};
    return pipe2(enclosure->errors, O_CLOEXEC) == 0 &&
           fcntl(enclosure->errors[0], F_SETFL, O_NONBLOCK) == 0;
}

bool enclosure_enter(const struct enclosure *enclosure) {
    // The launcher may hold signals back between its commands, which is none of their business.
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    // No terminal can reach the command now, so it must not outlive a launcher that is killed.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int nothing = open("/dev/null", O_RDWR);
    bool entered = nothing >= 0 && setsid() >= 0 &&
                   dup2(enclosure->errors[1], STDERR_FILENO) >= 0 &&
                   dup2(nothing, STDIN_FILENO) >= 0 && dup2(nothing, STDOUT_FILENO) >= 0;
    if (nothing > STDERR_FILENO) close(nothing);
    return entered;
}

static void close_end(int *end) {
    if (*end >= 0) close(*end);
    *end = -1;
}

void enclosure_leave(struct enclosure *enclosure) {
    close_end(&enclosure->errors[1]);
}

void enclosure_read(struct enclosure *enclosure) {
    char bytes[PIPE_CAPACITY];
    ssize_t size = read(enclosure->errors[0], bytes, sizeof bytes);
    if (size == 0) close_end(&enclosure->errors[0]);
    if (size <= 0) return;
    size_t taken = MIN((size_t)size, ERROR_TAIL_SIZE);
    size_t kept = MIN(enclosure->tail_size, ERROR_TAIL_SIZE - taken);
    memmove(enclosure->tail, enclosure->tail + enclosure->tail_size - kept, kept);
    memcpy(enclosure->tail + kept, bytes + size - taken, taken);
    enclosure->tail_size = kept + taken;
}

void enclosure_close(struct enclosure *enclosure) {
    close_end(&enclosure->errors[0]);
    close_end(&enclosure->errors[1]);
}

char *enclosure_last_line(const struct enclosure *enclosure) {
    const char *end = enclosure->tail + enclosure->tail_size;
    while (end > enclosure->tail && g_ascii_isspace(end[-1])) end--;
    const char *start = end;
    while (start > enclosure->tail && !strchr("\r\n", start[-1])) start--;
    return start < end ? g_strchug(g_strndup(start, end - start)) : NULL;
}
