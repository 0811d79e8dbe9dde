// callprof-exit STATUS ADVICE COMMAND...
//
// What a program with a bare preload turns into at exit. Runs COMMAND, which writes the profile,
// prints ADVICE if that fails, and exits with the program's STATUS whatever happens. It starts with
// signals blocked and leaves them so.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_ARGUMENT = 1, ADVICE_ARGUMENT, COMMAND_ARGUMENT };

// The command gets none of the program's files but its standard error, and no reader of a pipe is
// kept waiting for it.
static void release_descriptors(void) {
    close_range(STDERR_FILENO + 1, ~0U, 0);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDWR);
    }
}

static _Noreturn void become(char **command) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGXFSZ, SIG_IGN);
    unsetenv("LD_PRELOAD");
    execv(command[0], command);
    _exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    if (argc <= COMMAND_ARGUMENT) {
        fputs("callprof: callprof-exit is only for libcallprof.so to run\n", stderr);
        return 2;
    }
    release_descriptors();
    signal(SIGCHLD, SIG_DFL);  // if it were ignored, waitpid would have no status to give
    pid_t child = fork();
    if (child == 0) become(argv + COMMAND_ARGUMENT);
    int outcome = 0;
    if (child < 0 || waitpid(child, &outcome, 0) < 0 || outcome != 0) {
        fprintf(stderr, "%s\n", argv[ADVICE_ARGUMENT]);
    }
    return (int)strtol(argv[STATUS_ARGUMENT], NULL, 10);
}
