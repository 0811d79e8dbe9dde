// The program behind tests/fixtures/profile.db, of format version 1, and profile-2.db. Never make
// those files again: a new version gets a new file. They were made on a host named `example`, with:
//
//   gcc -O0 -g -finstrument-functions -ffile-prefix-map="$PWD"=. fixture.c -o app
//   callprof run -o prof -- ./app
#define _GNU_SOURCE
#include <callprof.h>
#include <pthread.h>
#include <stdlib.h>

static int factorial(int n) {
    return n > 1 ? n * factorial(n - 1) : 1;
}

static int compare(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static void sort_pair(void) {
    CALLPROF_PHASE("sort");
    int pair[] = {2, 1};
    qsort(pair, 2, sizeof *pair, compare);
}

static void episode(int number) {
    CALLPROF_PHASE("episode");
    callprof_section_begin("episode_%d", number);
    for (int i = 0; i < number; i++) sort_pair();
    factorial(3);
    callprof_section_end();
}

static void *worker(void *unused) {
    pthread_setname_np(pthread_self(), "worker");
    factorial(5);
    return unused;
}

int main(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, worker, NULL) || pthread_join(thread, NULL)) return 1;
    episode(1);
    episode(2);
    return 0;
}
