// Makes calls that are frequent enough for shortcuts, and steps through one to see its way.
#ifndef CALLPROF_SHORTCUT_STEPS_H
#define CALLPROF_SHORTCUT_STEPS_H

#include <dlfcn.h>
#include <time.h>

#include "tests/programs/scenarios/scenario.h"
#include "tests/programs/scenarios/stepping.h"

#define AFTER_CALL() __asm__ volatile("")
#define FOUR_TIMES(code) code code code code
#define SIXTY_FOUR_TIMES(code) FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(code)))

#define DEFINE_TINY(number)                     \
    OWN_FRAME static void tiny_##number(void) { \
        __asm__ volatile("# " #number);         \
    }
#define EIGHT(each, high)                                                               \
    each(high##0) each(high##1) each(high##2) each(high##3) each(high##4) each(high##5) \
        each(high##6) each(high##7)
#define SIXTY_FOUR(each, high) \
    EIGHT(each, high##0)       \
    EIGHT(each, high##1)       \
    EIGHT(each, high##2)       \
    EIGHT(each, high##3)       \
    EIGHT(each, high##4) EIGHT(each, high##5) EIGHT(each, high##6) EIGHT(each, high##7)
#define MORE_THAN_A_ROOM_HOLDS(each) \
    SIXTY_FOUR(each, 1) SIXTY_FOUR(each, 2) SIXTY_FOUR(each, 3) SIXTY_FOUR(each, 4)

enum { MANY = 30000, THREADS = 4 };

static volatile long steps_in_shortcut, handled;
static volatile bool is_child;

// The loader knows of all other code.
NO_HOOKS static bool is_in_shortcut(const ucontext_t *interrupted) {
    Dl_info found;
    return !dladdr((void *)interrupted->uc_mcontext.gregs[REG_RIP], &found);
}

NO_HOOKS static void note_step(int number, siginfo_t *details, void *context) {
    (void)number, (void)details;
    steps_in_shortcut += is_in_shortcut(context);
}

NO_HOOKS static void step_through(void (*call)(void), void (*handler)(int, siginfo_t *, void *)) {
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
    steps_in_shortcut = 0;
    call_lower(call, 1, true);
}

// These calls have the same return address as step_through's.
NO_HOOKS static void repeat(void (*call)(void)) {
    for (int i = 0; i < MANY; i++) call_lower(call, 1, false);
}

NO_HOOKS static bool is_early_in(void (*function)(void), const void *address) {
    return (size_t)address - (size_t)function < 64;
}

NO_HOOKS static void fork_in_shortcut(int number, siginfo_t *details, void *context) {
    (void)number, (void)details;
    if (is_child || !is_in_shortcut(context)) return;
    pid_t child = fork();
    is_child = child == 0;
    if (is_child) return;
    await_success(child);
    handled++;
}

OWN_FRAME static void spin_in_handler(void) {
    for (clock_t end = clock() + CLOCKS_PER_SEC / 100; clock() < end;) {
        for (int i = 0; i < 100000; i++) AFTER_CALL();
    }
}

NO_HOOKS static void spin_in_shortcut(int number, siginfo_t *details, void *context) {
    (void)number, (void)details;
    if (is_in_shortcut(context)) spin_in_handler();
    AFTER_CALL();
}

#endif
