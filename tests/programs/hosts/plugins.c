// plugins ROUNDS [threads]: loads, calls and unloads ./alpha.so and ./omega.so, in turn or at once.
// In turn, it fails unless they came to the same address.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static long rounds;

static void *call_plugin(const char *name) {
    char path[32];
    snprintf(path, sizeof path, "./%s.so", name);
    void *library = dlopen(path, RTLD_NOW);
    int (*function)(int) = library ? dlsym(library, name) : NULL;
    if (!function || function(1) != 2) abort();
    dlclose(library);
    return function;
}

static void *call_repeatedly(void *name) {
    for (long i = 0; i < rounds; i++) call_plugin(name);
    return NULL;
}

int main(int argc, char **argv) {
    rounds = strtol(argv[1], NULL, 10);
    if (argc > 2) {
        pthread_t thread;
        pthread_create(&thread, NULL, call_repeatedly, "alpha");
        call_repeatedly("omega");
        return pthread_join(thread, NULL);
    }
    int shared = 0;
    for (long i = 0; i < rounds; i++) shared += call_plugin("alpha") == call_plugin("omega");
    return !shared;
}
