// Loads a library three times and calls it. Prints the third load's time divided by the first's.
// Usage: reloads LIBRARY [CALLS]
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>

#include "workload.h"

static double time_one_load(const char *path, long calls) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library) errx(1, "%s", dlerror());
    void (*plugin)(void) = dlsym(library, "plugin");
    double start = monotonic_seconds();
    while (calls-- > 0) plugin();
    double seconds = monotonic_seconds() - start;
    dlclose(library);
    return seconds;
}

int main(int argc, char **argv) {
    double seconds[3];
    for (int load = 0; load < 3; load++) {
        seconds[load] = time_one_load(argv[1], argument_or(argc, argv, 2, 1000000));
    }
    printf("%f\n", seconds[2] / seconds[0]);
}
