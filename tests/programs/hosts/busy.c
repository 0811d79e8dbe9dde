// busy MICROSECONDS: keeps the tables growing in one thread after another, until SIGKILL ends it.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

static unsigned seed = 1;

static void wander(int depth);

static void north(int depth) {
    wander(depth);
}

static void south(int depth) {
    wander(depth);
}

static void wander(int depth) {
    if (depth > 0) (rand_r(&seed) % 2 ? north : south)(depth - 1);
}

static void *explore(void *unused) {
    for (int i = 0; i < 200; i++) wander(i ? 12 : 2000);
    return unused;
}

__attribute__((no_instrument_function)) static void die_after(long microseconds) {
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, microseconds * 1000}}, NULL);
}

int main(int argc, char **argv) {
    die_after(argc > 1 ? strtol(argv[1], NULL, 10) : 1);
    for (;;) {
        pthread_t thread;
        explore(NULL);
        if (pthread_create(&thread, NULL, explore, NULL) == 0) pthread_join(thread, NULL);
    }
}
