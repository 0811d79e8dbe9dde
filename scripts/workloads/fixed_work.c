// Does a fixed amount of arithmetic in `compute`, and prints the seconds that it took.
// Usage: fixed_work [STEPS]
#include <stdio.h>

#include "workload.h"

__attribute__((noinline)) static uint32_t compute(uint32_t state, long steps) {
    for (; steps > 0; steps--) {
        uint32_t random = next_random(&state);
        state ^= random >> 15;
    }
    return state;
}

int main(int argc, char **argv) {
    volatile uint32_t state = 1;  // volatile holds the work between its clock readings
    double started = monotonic_seconds();
    state = compute(state, argument_or(argc, argv, 1, 1000000));
    printf("%.9f\n", monotonic_seconds() - started);
}
