// Threads that compute, wait for one another and sleep. Prints the process's processor time.
// Usage: work_queue [JOBS]
#include <err.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>

#include "workload.h"

enum { WORKERS = 4, BURST = 50, STEPS = 200, STEP_LENGTH = 1000, PAUSE_US = 2000 };

static sem_t waiting_jobs, free_places;
static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;
static long unclaimed_jobs;

__attribute__((noinline)) static void step(void) {
    volatile uint32_t sink = 0;
    uint32_t state = sink;
    for (int i = 0; i < STEP_LENGTH; i++) sink = next_random(&state);
}

__attribute__((noinline)) static void record_result(void) {
    pthread_mutex_lock(&ledger);
    for (int i = 0; i < STEPS / 10; i++) step();
    pthread_mutex_unlock(&ledger);
}

static void *serve(void *unused) {
    while (__atomic_fetch_sub(&unclaimed_jobs, 1, __ATOMIC_RELAXED) > 0) {
        sem_wait(&waiting_jobs);
        for (int i = 0; i < STEPS; i++) step();
        record_result();
        sem_post(&free_places);
    }
    return unused;
}

int main(int argc, char **argv) {
    long jobs = unclaimed_jobs = argument_or(argc, argv, 1, 4000);
    sem_init(&waiting_jobs, 0, 0);
    sem_init(&free_places, 0, WORKERS);
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        if (pthread_create(&workers[i], NULL, serve, NULL)) errx(1, "no thread");
    }
    for (long job = 0; job < jobs; job++) {
        if (job % BURST == 0) usleep(PAUSE_US);
        sem_wait(&free_places);
        sem_post(&waiting_jobs);
    }
    for (int i = 0; i < WORKERS; i++) pthread_join(workers[i], NULL);
    printf("%f\n", (double)clock() / CLOCKS_PER_SEC);
}
