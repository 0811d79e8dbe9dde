// What the programs of many cases share. The first argument names the case to run.
#ifndef CALLPROF_TESTS_CASES_H
#define CALLPROF_TESTS_CASES_H

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "preload/include/callprof.h"

#define CASE(function) \
    if (argc > 1 && strcmp(argv[1], #function) == 0) return function(), 0

#define REQUIRE(condition) \
    if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(9)

// Quotes, control characters, good UTF-8, and each way for UTF-8 to be bad.
#define ODD_NAME "../\"a\\\n\x01\xc3\xa9\xff\xc0\x80\xed\xa0\x80\xf4\x90\x80\x80\xe2\x82"

static inline void pass_through(const char *name) {
    CALLPROF_PHASE(name);
}

static inline void run_threads(int count, void *(*work)(void *), void *argument) {
    pthread_t threads[count];
    for (int i = 0; i < count; i++) REQUIRE(pthread_create(&threads[i], NULL, work, argument) == 0);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

static inline long resident_kb(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fscanf(file, "%*s %ld", &pages) == 1);
    fclose(file);
    return pages * 4;
}

#endif
