// Runs 100,000 threads, a few at a time, and prints its peak resident size in KB.
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>

enum { AT_A_TIME = 20 };

static void leaf(void) {}

static void *work(void *unused) {
    leaf();
    return unused;
}

int main(void) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 64 * 1024);
    for (int started = 0; started < 100000; started += AT_A_TIME) {
        pthread_t threads[AT_A_TIME];
        for (int i = 0; i < AT_A_TIME; i++) pthread_create(&threads[i], &small, work, NULL);
        for (int i = 0; i < AT_A_TIME; i++) pthread_join(threads[i], NULL);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss);
    return 0;
}
