// Loads the library in its standard input from a temporary file or a memfd, as JNI's loaders do,
// and deletes the file once the parent has it open.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static int parent_has_open(int descriptor) {
    struct stat own, other;
    if (fstat(descriptor, &own) != 0) return 0;
    for (int i = 0; i < 64; i++) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/fd/%d", getppid(), i);
        if (stat(path, &other) == 0 && other.st_dev == own.st_dev && other.st_ino == own.st_ino) {
            return 1;
        }
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    char path[64] = "./unpackedXXXXXX";
    int in_memory = strcmp(argv[1], "memfd") == 0;
    int descriptor = in_memory ? memfd_create("packed", 0) : mkstemp(path);
    if (in_memory) snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    if (sendfile(descriptor, STDIN_FILENO, NULL, 1 << 24) <= 0) return 1;
    if (!dlopen(path, RTLD_NOW)) return 1;
    for (int i = 0; i < 3000 && !parent_has_open(descriptor); i++) usleep(10000);
    return !in_memory && unlink(path) != 0;
}
