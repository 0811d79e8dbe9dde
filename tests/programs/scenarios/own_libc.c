// A program with its own, instrumented versions of functions that a profiler might want to call.
#include <pthread.h>
#include <time.h>

#include "tests/programs/scenarios/scenario.h"

static _Alignas(16) char heap[1 << 20];
static size_t heap_used;
static volatile long intrusions;

void *malloc(size_t size) {
    void *memory = heap + heap_used;
    heap_used += (size + 15) & ~(size_t)15;
    return memory;
}

void *calloc(size_t count, size_t size) {
    return malloc(count * size);
}

void free(void *memory) {
    (void)memory;
}

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    intrusions++;
    return memmove(to, from, size);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    intrusions++;
    *time = (struct timespec){.tv_sec = clock};
    return 0;
}

OWN_FRAME static void descend(int depth) {
    if (depth > 1) descend(depth - 1);
}

SCENARIO(the_programs_own_malloc_memcpy_and_clock_are_left_alone) {
    descend(5000);
    REQUIRE(heap_used == 0 && intrusions == 0);
    for (int i = 0; i < 10; i++) free(malloc(10));
    expect("@>malloc=10 @>free=10 *>memcpy=0 *>clock_gettime=0");
}
