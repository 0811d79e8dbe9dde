// plugins_in_turn COUNT ROUNDS: loads, calls and unloads ./0.so, ./1.so and so on, ROUNDS times
// over.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    long count = strtol(argv[1], NULL, 10);
    for (long i = 0; i < count * strtol(argv[2], NULL, 10); i++) {
        char path[32];
        snprintf(path, sizeof path, "./%ld.so", i % count);
        void *library = dlopen(path, RTLD_NOW);
        int (*plugin)(int) = dlsym(library, "plugin");
        for (long call = 0; call <= i % count; call++) plugin(1);
        dlclose(library);
    }
}
