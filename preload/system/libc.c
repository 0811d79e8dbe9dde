// Finds libc's own functions.
#include "preload/system/libc.h"

#include <dlfcn.h>

#include "preload/shared/processor.h"

struct libc libc;

static void *find(const char *name, const char *version) {
    return dlvsym(RTLD_DEFAULT, name, version);
}

bool libc_find(void) {
    libc.clock_gettime = find("clock_gettime", "GLIBC_2.17");
    libc.on_exit = find("on_exit", LIBC_FIRST_VERSION);
    libc.pthread_key_create = find("pthread_key_create", "GLIBC_2.34");
    libc.pthread_setspecific = find("pthread_setspecific", "GLIBC_2.34");
    libc.register_atfork = find("__register_atfork", LIBC_ATFORK_VERSION);
    libc.next_makecontext = dlsym(RTLD_NEXT, "makecontext");
    libc.next_exit = dlsym(RTLD_NEXT, "_exit");
    return libc.clock_gettime && libc.on_exit && libc.pthread_key_create &&
           libc.pthread_setspecific && libc.register_atfork;
}
