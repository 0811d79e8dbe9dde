// Starts many threads, a few at a time, each of which makes a few calls and ends.
// Usage: short_threads [THREADS]
#include <err.h>
#include <pthread.h>

#include "workload.h"

enum { ALIVE_AT_ONCE = 4, CALLS_PER_THREAD = 10 };

__attribute__((noinline)) static void handle_item(uint32_t *state) {
    next_random(state);
}

static void *serve_request(void *state) {
    for (int item = 0; item < CALLS_PER_THREAD; item++) handle_item(state);
    return NULL;
}

int main(int argc, char **argv) {
    pthread_t threads[ALIVE_AT_ONCE];
    uint32_t states[ALIVE_AT_ONCE] = {0};
    for (long left = argument_or(argc, argv, 1, 100000); left > 0; left -= ALIVE_AT_ONCE) {
        for (int i = 0; i < ALIVE_AT_ONCE; i++) {
            if (pthread_create(&threads[i], NULL, serve_request, &states[i])) errx(1, "no thread");
        }
        for (int i = 0; i < ALIVE_AT_ONCE; i++) pthread_join(threads[i], NULL);
    }
}
