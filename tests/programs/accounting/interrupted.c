// interrupted PLACE YIELDS: under the fake clock, has a handler spend time between each two
// instructions of a call. If YIELDS is 1, all that is in a coroutine, which the handler suspends
// for a while. Prints how many calls of `outer` it made, and how many times the handler ran.
#include <stdio.h>
#include <stdlib.h>

#include "tests/programs/accounting/fake_clock.h"
#include "tests/programs/scenarios/stepping.h"

// Enough for a thread that is waiting to be given a frame.
enum { CALLS_IN_HANDLER = 40, STACK_SIZE = 4 << 20 };

static long handled;
static enum place place;
static bool yields, done;
static ucontext_t home, coroutine;

// To reach an instruction takes a trap at each one before it, so the hooks are stepped one by one.
static enum hook {
    ENTER_OUTER,
    ENTER_INSTANT,
    LEAVE_INSTANT,
    ENTER_INNER,
    LEAVE_INNER,
    LEAVE_OUTER,
    HOOKS,
} stepped_hook;
static bool is_stepped_call;

STEPPER void next_is(enum hook hook) {
    set_stepping(is_stepped_call && hook == stepped_hook);
}

__attribute__((noinline)) static void inner(bool in_handler) {
    fake_clock_spend(1);
    if (!in_handler) next_is(LEAVE_INNER);
}

// Under the sampled clock, a call that takes no time ends in a way of its own.
__attribute__((noinline)) static void instant(void) {
    next_is(LEAVE_INSTANT);
}

__attribute__((noinline)) static void outer(void) {
    next_is(ENTER_INSTANT);
    instant();
    next_is(ENTER_INNER);
    inner(false);
    fake_clock_spend(10);
    next_is(LEAVE_OUTER);
}

STEPPER void call_outer(void) {
    is_stepped_call = __builtin_ia32_readeflags_u64() & TRAP_FLAG;
    next_is(ENTER_OUTER);
    outer();
}

static void handler(int number) {
    (void)number;
    handled++;
    if (yields) swapcontext(&coroutine, &home);
    for (int i = 0; i < CALLS_IN_HANDLER; i++) inner(true);
    fake_clock_spend(1000);
}

__attribute__((noinline)) static void interrupt(void) {
    for (stepped_hook = ENTER_OUTER; stepped_hook < HOOKS; stepped_hook++) {
        steps_left = 0;
        interrupt_each_instruction(place, call_outer, handler);
    }
    done = true;
}

__attribute__((noinline)) static void meanwhile(void) {
    fake_clock_spend(100000);
}

static void interrupt_in_coroutine(void) {
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = malloc(STACK_SIZE), .ss_size = STACK_SIZE};
    coroutine.uc_link = &home;
    makecontext(&coroutine, interrupt, 0);
    while (!done) {
        swapcontext(&home, &coroutine);
        meanwhile();
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    place = strtol(argv[1], NULL, 10);
    yields = strtol(argv[2], NULL, 10);
    fake_clock_start();
    if (yields) {
        interrupt_in_coroutine();
    } else {
        interrupt();
    }
    printf("%ld %ld\n", stepped_calls, handled);
    return 0;
}
