// Two OpenMP loops and some tasks share two kernels, one of which is inlined into them.
#include <pthread.h>

static volatile int sink;

__attribute__((noinline)) static void kernel(void) {
    sink = 1;
}

static inline __attribute__((always_inline)) void inlined(void) {
    sink = 2;
}

__attribute__((noinline)) static void assemble(void) {
#pragma omp parallel for num_threads(4) schedule(static)
    for (int i = 0; i < 40; i++) {
        kernel();
        inlined();
    }
}

__attribute__((noinline)) static void smooth(void) {
#pragma omp parallel for num_threads(4) schedule(static)
    for (int i = 0; i < 80; i++) {
        inlined();
        kernel();
    }
}

__attribute__((noinline)) static void spawn(void) {
#pragma omp parallel num_threads(4)
    for (int i = 0; i < 5; i++) {
#pragma omp task
        {
            kernel();
            sink = 3;
        }
    }
}

__attribute__((noinline)) static void plain(void) {
    sink = 4;
}

__attribute__((noinline, no_instrument_function)) static void unhooked(void) {
    plain();
    sink = 5;
}

// Calls with no caller, from two functions that are no regions.
__attribute__((no_instrument_function)) static void *beside(void *unused) {
    plain();
    unhooked();
    return unused;
}

int main(void) {
    assemble();
    smooth();
    spawn();
    pthread_t thread;
    return pthread_create(&thread, NULL, beside, NULL) || pthread_join(thread, NULL);
}
