// Runs a command, and writes to FILE when it started and ended and its peak memory in KiB.
// A child inherits its parent's peak, so the parent must be as small as this one.
// Usage: meter FILE COMMAND ...
#include <err.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

int main(int argc, char **argv) {
    if (argc < 3) errx(2, "usage: meter FILE COMMAND ...");
    double started = monotonic_seconds();
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], &argv[2]);
        err(127, "%s", argv[2]);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) err(2, "%s", argv[2]);
    double ended = monotonic_seconds();

    FILE *readings = fopen(argv[1], "w");
    if (!readings) err(2, "%s", argv[1]);
    fprintf(readings, "%.9f %.9f %ld\n", started, ended, usage.ru_maxrss);
    if (fclose(readings) != 0) err(2, "%s", argv[1]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
