// Calls from code that the compiler has moved: into a cold part, or into the caller.
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define OWN_FRAME __attribute__((noinline))
#define INLINED inline __attribute__((always_inline))

static volatile int sink;

OWN_FRAME __attribute__((cold)) static void complain(void) {
    sink++;
}

OWN_FRAME static void check(int value) {
    if (value % 4 == 0) {
        complain();
        sink += value;
        complain();
    }
    sink--;
}

OWN_FRAME static void in_child(void) {
    sink++;
}

static INLINED void spawn(void) {
    if (fork() == 0) {
        in_child();
        _exit(0);
    }
    wait(NULL);
}

OWN_FRAME static void helped(void) {
    sink++;
}

__attribute__((no_instrument_function)) static INLINED void without_hooks(void) {
    helped();
}

static int compare(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

int main(void) {
    for (int i = 0; i < 20; i++) check(i + sink * 0);
    spawn();
    without_hooks();
    qsort((int[]){2, 1}, 2, sizeof(int), compare);
    return 0;
}
