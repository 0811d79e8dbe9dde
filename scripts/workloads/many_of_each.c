// Runs many tasks. Each letter of KINDS gives every task something of its own:
//   p a process, t a thread, s a section, o a section that is left open, m a module (./N.so)
// With -DPLUGIN this is such a module.
// Usage: many_of_each KINDS TASKS
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

__attribute__((noinline)) static void handle_item(void) {
    static uint32_t state;
    next_random(&state);
}

#ifdef PLUGIN
void plugin(void) {
    handle_item();
}
#else
#include <callprof.h>

static const char *kinds;
static long task;

static bool has(char kind) {
    return strchr(kinds, kind) != NULL;
}

static void call_plugin(void) {
    char path[32];
    snprintf(path, sizeof path, "./%ld.so", task);
    void *library = dlopen(path, RTLD_NOW);
    if (!library) errx(1, "%s", dlerror());
    ((void (*)(void))dlsym(library, "plugin"))();
    dlclose(library);
}

static void *run_task(void *unused) {
    if (has('s') || has('o')) callprof_section_begin("task");
    if (has('m')) {
        call_plugin();
    } else {
        handle_item();
    }
    if (has('s')) callprof_section_end();
    return unused;
}

static void run_in_process(void) {
    pthread_t thread;
    if (!has('t')) {
        run_task(NULL);
    } else if (pthread_create(&thread, NULL, run_task, NULL) || pthread_join(thread, NULL)) {
        errx(1, "no thread");
    }
}

int main(int argc, char **argv) {
    kinds = argc > 1 ? argv[1] : "";
    for (task = 0; task < argument_or(argc, argv, 2, 1); task++) {
        pid_t child = has('p') ? fork() : 0;
        if (child < 0) err(1, "no process");
        if (child) {
            waitpid(child, NULL, 0);
            continue;
        }
        run_in_process();
        if (has('p')) _exit(0);
    }
}
#endif
