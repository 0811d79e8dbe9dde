// Spends a known time computing and a known time asleep, on two threads and in a child.
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define OWN_FRAME __attribute__((noinline))

OWN_FRAME static void compute(void) {
    struct timespec start;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do {
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    } while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 100000000);
}

OWN_FRAME static void nap(void) {
    usleep(300000);
}

OWN_FRAME static void *work(void *unused) {
    compute();
    nap();
    return unused;
}

int main(void) {
    pthread_t other;
    if (fork() == 0) _exit(work(NULL) != NULL);
    pthread_create(&other, NULL, work, NULL);
    work(NULL);
    pthread_join(other, NULL);
    wait(NULL);
}
