// libc's own versions of the functions that the library needs from it. Asking for them by version
// passes over any that the program or a sanitizer defines, which would run too early or recurse.
#ifndef CALLPROF_LIBC_H
#define CALLPROF_LIBC_H

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

struct libc {
    int (*clock_gettime)(clockid_t clock, struct timespec *time);
    int (*on_exit)(void (*handler)(int status, void *argument), void *argument);
    int (*pthread_key_create)(pthread_key_t *key, void (*destructor)(void *value));
    int (*pthread_setspecific)(pthread_key_t key, const void *value);
    int (*register_atfork)(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                           void *library);
    // Whichever comes after ours. Looking it up later could wait for ever for the loader's lock.
    void *next_makecontext;
    void (*next_exit)(int status);
};

extern struct libc libc;

// False when one is missing.
bool libc_find(void);

#endif
