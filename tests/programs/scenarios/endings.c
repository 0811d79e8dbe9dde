// The ways in which a process ends, each with calls still open.
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

#include "tests/programs/scenarios/scenario.h"

OWN_FRAME static void descend_and(int depth, void (*end)(int), int value) {
    leaf();
    if (depth == 1) end(value);
    if (depth > 1) descend_and(depth - 1, end, value);
}

NO_HOOKS static void end_with(void (*end)(int), int value, int status) {
    expect("status=%d @>descend_and=1 descend_and>descend_and=2 descend_and>leaf=3", status);
    descend_and(3, end, value);
}

SCENARIO(exit_from_deep_leaves_a_profile) {
    end_with(exit, 3, 3);
}

SCENARIO(immediate_exit_leaves_a_profile) {
    end_with(_exit, 4, 4);
}

SCENARIO(quick_exit_leaves_a_profile) {
    end_with(quick_exit, 5, 5);
}

static void *exit_with(void *status) {
    exit(*(int *)status);
}

static void exit_in_thread(int status) {
    pthread_t thread;
    pthread_create(&thread, NULL, exit_with, &status);
    pthread_join(thread, NULL);
}

SCENARIO(exit_from_a_thread_leaves_a_profile) {
    end_with(exit_in_thread, 6, 6);
}

static void exit_in_handler(int number) {
    signal(number, exit);
    raise(number);
}

SCENARIO(exit_from_a_handler_leaves_a_profile) {
    end_with(exit_in_handler, SIGUSR1, SIGUSR1);
}

static void ignore(int number) {
    (void)number;
}

static void exit_under_timer(int status) {
    signal(SIGALRM, ignore);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    exit(status);
}

SCENARIO(exit_with_a_timer_running_leaves_a_profile) {
    end_with(exit_under_timer, 7, 7);
}

static void call_abort(int unused) {
    (void)unused;
    abort();
}

SCENARIO(abort_leaves_a_profile) {
    end_with(call_abort, 0, 128 + SIGABRT);
}

static void store_at(int address) {
    *(volatile int *)(long)address = 1;
}

SCENARIO(a_crash_leaves_a_profile) {
    end_with(store_at, 8, 128 + SIGSEGV);
}

static void die_by(int number) {
    raise(number);
}

SCENARIO(sigkill_leaves_a_profile) {
    end_with(die_by, SIGKILL, 128 + SIGKILL);
}
