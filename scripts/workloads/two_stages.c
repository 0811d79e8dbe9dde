// Two stages do the same arithmetic: `chatty` through a tiny function, and `quiet`, three times
// as much, with no calls. Prints the share of the time spent in `chatty`.
#include <stdio.h>

#include "workload.h"

enum { ALTERNATIONS = 20, CHATTY_STEPS = 500000, QUIET_STEPS = 3 * CHATTY_STEPS };

// Each operation waits for the one before, so the time is the same with or without a call.
UNPROFILED __attribute__((always_inline)) uint64_t scramble(uint64_t state) {
    for (int pass = 0; pass < 4; pass++) {
        state = state * 0x9e3779b97f4a7c15U + 1;
        state ^= state >> 31;
    }
    return state;
}

__attribute__((noinline)) static uint64_t step(uint64_t state) {
    return scramble(state);
}

__attribute__((noinline)) static uint64_t chatty(uint64_t state) {
    for (int i = 0; i < CHATTY_STEPS; i++) state = step(state);
    return state;
}

__attribute__((noinline)) static uint64_t quiet(uint64_t state) {
    for (int i = 0; i < QUIET_STEPS; i++) state = scramble(state);
    return state;
}

int main(void) {
    volatile uint64_t state = 1;  // volatile holds each stage between its clock readings
    double chatty_seconds = 0;
    double quiet_seconds = 0;
    for (int i = 0; i < ALTERNATIONS; i++) {
        double started = monotonic_seconds();
        state = chatty(state);
        double switched = monotonic_seconds();
        state = quiet(state);
        chatty_seconds += switched - started;
        quiet_seconds += monotonic_seconds() - switched;
    }
    printf("%.4f\n", chatty_seconds / (chatty_seconds + quiet_seconds));
}
