// Three functions that reach a million call paths, and then one more that takes its time.
#include <unistd.h>

static void left(int depth);
static void right(int depth);

static void left(int depth) {
    if (depth == 1) return;
    left(depth - 1);
    right(depth - 1);
}

static void right(int depth) {
    if (depth == 1) return;
    left(depth - 1);
    right(depth - 1);
}

static void afterwards(void) {
    usleep(1000);
}

int main(void) {
    left(20);
    afterwards();
    return 0;
}
