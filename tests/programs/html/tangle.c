// Functions that call one another at random, on two threads and in sections, so that hiding any of
// them meets recursion, cycles and several owners.
#include <callprof.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static __thread unsigned seed;

static void own_a(int depth), own_b(int depth), own_c(int depth);
static void lib_a(int depth), lib_b(int depth), lib_c(int depth);

__attribute__((no_instrument_function)) static void call_some(int depth) {
    static void (*const functions[])(int) = {own_a, own_b, own_c, lib_a, lib_b, lib_c};
    if (rand_r(&seed) % 200 == 0) usleep(1500);
    for (int i = 0; depth > 0 && i < 2; i++) functions[rand_r(&seed) % 6](depth - 1);
}

#define DEFINE(name)              \
    static void name(int depth) { \
        call_some(depth);         \
    }
DEFINE(own_a)
DEFINE(own_b)
DEFINE(own_c)
DEFINE(lib_a)
DEFINE(lib_b)
DEFINE(lib_c)

static void *start(void *unused) {
    seed = 7;
    for (int i = 0; i < 4; i++) call_some(6);
    return unused;
}

int main(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, start, NULL) != 0) return 1;
    pthread_join(thread, NULL);
    for (int i = 0; i < 3; i++) {
        callprof_section_begin("round");
        call_some(7);
        callprof_section_end();
    }
    return 0;
}
