// Calls a nearly empty function in a loop, and prints the nanoseconds that one call took.
// Usage: leaf_calls [CALLS_PER_THREAD [THREADS [DEPTH]]]
#include <err.h>
#include <pthread.h>
#include <stdio.h>

#include "workload.h"

enum { MAX_THREADS = 64 };

static long calls_per_thread, call_depth;

__attribute__((noinline)) static unsigned leaf(unsigned value) {
    __asm__ volatile("" : "+r"(value));  // keeps the compiler from dropping the call
    return value * 40503U + 7;
}

__attribute__((noinline)) static void time_calls_below(long depth, double *seconds) {
    if (depth > 0) {
        time_calls_below(depth - 1, seconds);
        return;
    }
    const long calls = calls_per_thread;
    unsigned value = 0;
    double started = monotonic_seconds();
    for (long call = 0; call < calls; call++) value = leaf(value);
    *seconds = monotonic_seconds() - started;
}

static void *time_calls(void *seconds) {
    time_calls_below(call_depth, seconds);
    return NULL;
}

int main(int argc, char **argv) {
    calls_per_thread = argument_or(argc, argv, 1, 10000000);
    long thread_count = argument_or(argc, argv, 2, 1);
    call_depth = argument_or(argc, argv, 3, 0);
    if (thread_count < 1 || thread_count > MAX_THREADS) errx(2, "1 to %d threads", MAX_THREADS);

    pthread_t threads[MAX_THREADS];
    double seconds[MAX_THREADS];
    for (long i = 1; i < thread_count; i++) {
        if (pthread_create(&threads[i], NULL, time_calls, &seconds[i])) errx(1, "no thread");
    }
    time_calls(&seconds[0]);
    double total_seconds = seconds[0];
    for (long i = 1; i < thread_count; i++) {
        pthread_join(threads[i], NULL);
        total_seconds += seconds[i];
    }
    printf("%.3f\n", 1e9 * total_seconds / (double)(thread_count * calls_per_thread));
}
