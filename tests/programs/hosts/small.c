// Makes three calls and prints a line. Its argument asks for more.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void leaf(void) {}

static void wait_for_signal(void) {
    close(creat("ready", 0644));
    pause();
}

int main(int argc, char **argv) {
    const char *request = argc > 1 ? argv[1] : "";
    for (int i = 0; i < 3; i++) leaf();
    puts("done");
    if (strcmp(request, "wait") == 0) {
        signal(SIGINT, SIG_DFL);  // a shell starts background jobs with these two ignored
        signal(SIGQUIT, SIG_DFL);
        wait_for_signal();
    } else if (strcmp(request, "reuse-stderr") == 0) {
        close(STDERR_FILENO);
        return creat("own-file", 0644) != STDERR_FILENO;
    } else if (strcmp(request, "chdir") == 0) {
        return chdir("/");
    } else if (strcmp(request, "chroot") == 0) {
        return chroot(".");
    } else if (strcmp(request, "setuid") == 0) {
        return setuid(65534);
    } else if (strcmp(request, "overflow") == 0) {
        volatile char *bytes = malloc(1);
        return bytes[argc];
    }
    return 0;
}
