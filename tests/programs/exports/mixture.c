// Recursion, threads, a fork, a section, and a static function whose name twin.c uses too.
#include <callprof.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "twin.h"

static int helper(int number) {
    return number + 1;
}

static int is_odd(int number);

static int is_even(int number) {
    return number == 0 ? helper(0) : is_odd(number - 1);
}

static int is_odd(int number) {
    return number == 0 ? call_twin(0) : is_even(number - 1);
}

// Both the entry of a thread and a callee of main.
static void *work(void *name) {
    if (name) pthread_setname_np(pthread_self(), name);
    is_even(10);
    is_odd(10);
    return NULL;
}

// The child spends time in this call and in main, but makes neither.
static void work_in_child(void) {
    if (fork() == 0) {
        work(NULL);
        _exit(0);
    }
    wait(NULL);
}

int main(void) {
    char *names[] = {"a;b\n\"\\\xff 12", "# worker"};
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, work, names[i]) != 0) return 1;
        pthread_join(thread, NULL);
    }
    callprof_section_begin("step");
    work(NULL);
    callprof_section_end();
    work_in_child();
    return 0;
}
