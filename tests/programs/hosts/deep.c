// Goes half a million calls deep, with a phase at each level. With an argument, it has one phase
// and dies down there.
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

#include "preload/include/callprof.h"

enum { DEPTH = 500000, STACK_SIZE = 256 << 20 };

static bool dies;

__attribute__((noinline)) static void descend(int depth) {
    if (depth == 1 || !dies) callprof_phase_begin("descend");
    if (depth < DEPTH) {
        descend(depth + 1);
    } else if (dies) {
        raise(SIGKILL);
    }
    callprof_phase_end();
}

static void *start(void *unused) {
    descend(1);
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    dies = argc > 1;
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    return pthread_create(&thread, &attributes, start, NULL) || pthread_join(thread, NULL);
}
