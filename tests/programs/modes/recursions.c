// Recursions whose calls are many: two with next to no work in each, and one with much.
#include <time.h>

#define OWN_FRAME __attribute__((noinline))

enum { ROUNDS = 300, DEPTH = 100, WORK_NS = 30 * 1000 };

static volatile long sink;

OWN_FRAME static void direct(int depth) {
    if (depth > 1) direct(depth - 1);
    sink++;
}

OWN_FRAME static void ping(int depth);

OWN_FRAME static void pong(int depth) {
    if (depth > 1) ping(depth - 1);
    sink++;
}

static void ping(int depth) {
    pong(depth);
    sink++;
}

__attribute__((no_instrument_function)) static long cpu_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

// It works before it recurses, so no call ends meanwhile.
OWN_FRAME static void costly(int depth) {
    for (long end = cpu_ns() + WORK_NS; cpu_ns() < end;) sink++;
    if (depth > 1) costly(depth - 1);
    sink++;
}

int main(void) {
    for (int i = 0; i < 10 * ROUNDS; i++) direct(DEPTH);
    for (int i = 0; i < 10 * ROUNDS; i++) ping(DEPTH);
    for (int i = 0; i < ROUNDS / 2; i++) costly(DEPTH);
    return 0;
}
