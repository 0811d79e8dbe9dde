// Starts three children in turn, which end by _exit(3), _Exit(4) and a signal.
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void end(int way) {
    if (way == 0) _exit(3);
    if (way == 1) _Exit(4);
    raise(SIGKILL);
}

int main(void) {
    for (int way = 0; way < 3; way++) {
        if (fork() == 0) end(way);
        wait(NULL);
    }
    return 0;
}
