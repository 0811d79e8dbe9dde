// Is called back by qsort, a new thread, a signal and exit, with a secret on its stack.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static void *in_thread(void *unused) {
    return unused;
}

static void on_signal(int number) {
    (void)number;
}

static void at_exit(void) {}

__attribute__((no_instrument_function, noinline)) static void sort_beside_secret(void) {
    volatile char secret[] = "open sesame";
    int numbers[] = {2, 1};
    qsort(numbers, 2, sizeof *numbers, compare);
    (void)secret[0];
}

static void direct(void) {}

int main(int argc, char **argv) {
    direct();
    sort_beside_secret();
    pthread_t thread;
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
    signal(SIGUSR1, on_signal);
    raise(SIGUSR1);
    atexit(at_exit);
    if (argc > 1 && strcmp(argv[1], "die") == 0) raise(SIGKILL);
    return 0;
}
