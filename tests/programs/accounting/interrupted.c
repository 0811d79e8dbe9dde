// interrupted PLACE: under the fake clock, has a handler spend time between each two instructions
// of a call. Prints how many calls of `outer` it made, and how many times the handler ran.
#include <stdio.h>
#include <stdlib.h>

#include "tests/programs/accounting/fake_clock.h"
#include "tests/programs/scenarios/stepping.h"

// Enough for a thread that is waiting to be given a frame.
enum { CALLS_IN_HANDLER = 40 };

static long handled;

__attribute__((noinline)) static void inner(void) {
    fake_clock_spend(1);
}

// Under the sampled clock, a call that takes no time ends in a way of its own.
__attribute__((noinline)) static void instant(void) {
    __asm__ volatile("");
}

__attribute__((noinline)) static void outer(void) {
    instant();
    inner();
    fake_clock_spend(10);
}

static void handler(int number) {
    (void)number;
    handled++;
    for (int i = 0; i < CALLS_IN_HANDLER; i++) inner();
    fake_clock_spend(1000);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    fake_clock_start();
    interrupt_each_instruction(strtol(argv[1], NULL, 10), outer, handler);
    printf("%ld %ld\n", stepped_calls, handled);
    return 0;
}
