// The library reads this clock in place of libc's, because fake_clock.map gives it the same symbol
// version.
#include "tests/programs/accounting/fake_clock.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "preload/shared/record_layout.h"

#define NO_HOOKS __attribute__((no_instrument_function))

static uint64_t now_ns = 1000000000;
static uint64_t *sampled_clock;

NO_HOOKS int clock_gettime(clockid_t clock, struct timespec *time) {
    (void)clock;
    *time = (struct timespec){(time_t)(now_ns / 1000000000), (long)(now_ns % 1000000000)};
    return 0;
}

NO_HOOKS static const struct record_header *find_record(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[PATH_MAX]; maps && fgets(line, sizeof line, maps);) {
        const struct record_header *header = (const void *)strtoul(line, NULL, 16);
        if (strstr(line, RECORD_SUFFIX "\n") && header->magic == RECORD_MAGIC) return header;
    }
    abort();
}

// The sampler never again advances a clock that it has seen and somebody else has then moved.
NO_HOOKS void fake_clock_start(void) {
    const struct record_header *header = find_record();
    if (header->clock != RECORD_CLOCK_SAMPLED) return;
    sampled_clock = &((struct record_thread *)(header->threads.first + 1))->sampled.word;
    while (!__atomic_load_n(&header->samples, __ATOMIC_RELAXED)) continue;
    fake_clock_spend(1);
}

NO_HOOKS void fake_clock_spend(uint64_t ns) {
    if (sampled_clock) {
        __atomic_fetch_add(sampled_clock, ns << CHAR_BIT, __ATOMIC_RELAXED);
    } else {
        __atomic_fetch_add(&now_ns, ns, __ATOMIC_RELAXED);
    }
}
