// Sections, a phase, and stretches without recording, on two threads and in a child. It is killed
// with a section open.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "preload/include/callprof.h"

#define OWN_FRAME __attribute__((noinline))

static volatile int sink;

OWN_FRAME static void step(void) {
    sink++;
}

OWN_FRAME static void *steps(void *count) {
    for (size_t i = 0; i < (size_t)count; i++) step();
    return NULL;
}

static void steps_on_a_thread(size_t count) {
    pthread_t thread;
    pthread_create(&thread, NULL, steps, (void *)count);
    pthread_join(thread, NULL);
}

static void pause_recording(void) {
    callprof_disable();
    steps((void *)1000);
    steps_on_a_thread(1000);
    if (fork() == 0) {
        steps((void *)1000);
        callprof_enable();
        steps((void *)7);
        _exit(0);
    }
    wait(NULL);
    callprof_enable();
}

int main(void) {
    steps((void *)1000);
    callprof_section_begin("outer");
    steps((void *)10);
    callprof_section_begin("inner");
    steps_on_a_thread(20);
    callprof_section_end();
    pause_recording();
    callprof_phase_begin("last");
    steps((void *)40000);  // enough for a hot slot, of which every section has to take its part
    callprof_phase_end();
    callprof_section_end();
    callprof_section_begin("open");
    steps((void *)5000);
    raise(SIGKILL);
    return 1;
}
