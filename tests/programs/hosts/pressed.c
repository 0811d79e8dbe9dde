// pressed HARDSHIP DEPTH: puts itself under a hardship, then calls `descend` DEPTH times over.
#define _GNU_SOURCE
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void descend(int depth) {
    if (depth > 1) descend(depth - 1);
}

static void in_child(void) {}

static void fork_unseen(void) {
    if (_Fork() == 0) {
        in_child();
        _exit(0);
    }
    wait(NULL);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const char *hardship = argv[1];
    if (strcmp(hardship, "lock") == 0 && mlockall(MCL_CURRENT | MCL_FUTURE) != 0) return 3;
    if (strcmp(hardship, "chroot") == 0 && chroot(".") != 0) return 3;
    if (strcmp(hardship, "fork") == 0) fork_unseen();
    descend((int)strtol(argv[2], NULL, 10));
    if (strcmp(hardship, "die") == 0) raise(SIGKILL);
    // Its argument is a command to run while its record is open.
    if (hardship[0] == '!' && system(hardship + 1) != 0) return 4;
    void *volatile memory = malloc(1 << 20);
    if (!memory) return 5;
    free(memory);
    return 0;
}
