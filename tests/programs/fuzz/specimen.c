// Puts a little of everything in its record: threads, recursion, a callback, a signal, sections
// and phases. It ends as its argument says: `return`, `exit`, or `kill` with all of these open.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "preload/include/callprof.h"

static int compare(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static void on_signal(int number) {
    (void)number;
}

static int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static void *step(void *unused) {
    CALLPROF_TIMED;
    int numbers[] = {fibonacci(4), 1};
    qsort(numbers, 2, sizeof *numbers, compare);
    callprof_phase_record("queue", 0.25);
    return unused;
}

static void end(const char *how) {
    if (strcmp(how, "kill") == 0) raise(SIGKILL);
    if (strcmp(how, "exit") == 0) exit(0);
}

int main(int argc, char **argv) {
    signal(SIGUSR1, on_signal);
    raise(SIGUSR1);
    for (int i = 0; i < 2; i++) {
        callprof_section_begin("step");
        pthread_t thread;
        pthread_create(&thread, NULL, step, NULL);
        pthread_join(thread, NULL);
        callprof_section_end();
    }
    callprof_section_begin("last");
    callprof_phase_begin("last");
    step(NULL);
    if (argc > 1) end(argv[1]);
    callprof_phase_end();
    callprof_section_end();
    return 0;
}
