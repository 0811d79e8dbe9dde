// growing [FILE]: makes the profiler's tables grow, and prints how many calls it made. Meanwhile
// FILE takes up all of its disk.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static long calls = 1;

static void leaf(void) {
    calls++;
}

static void descend(int depth) {
    calls++;
    if (depth > 1) descend(depth - 1);
    leaf();
}

int main(int argc, char **argv) {
    static char block[4096];
    int filler = argc > 1 ? creat(argv[1], 0600) : -1;
    while (write(filler, block, sizeof block) > 0) continue;
    // Deep enough to need spare frames, without which a call cannot be recorded at all.
    for (int i = 0; i < 3; i++) descend(2000);
    if (filler >= 0) unlink(argv[1]);
    printf("%ld\n", calls);
    return 0;
}
