// Stacks other than the thread's own. Those that callprof cannot follow must give a warning, and
// nothing else may.
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <ucontext.h>

#include "tests/programs/scenarios/scenario.h"

enum { STACK_SIZE = 64 * 1024, ROUNDS = 10, MEGABYTE = 1 << 20 };
#define AUTODISARM (1U << 31)

typedef void context_maker(ucontext_t *context, void (*body)(void), int count, ...);

static ucontext_t home, fiber;

NO_HOOKS static void prepare(context_maker *make, void (*body)(void), void *stack) {
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    fiber.uc_link = &home;
    make(&fiber, body, 0);
}

// libc's own makecontext stands for a library that switches stacks with its own code.
NO_HOOKS static void run_unannounced(void (*body)(void), void *stack) {
    prepare((context_maker *)dlsym(dlopen("libc.so.6", RTLD_NOW), "makecontext"), body, stack);
    for (int i = 0; i < ROUNDS; i++) {
        swapcontext(&home, &fiber);
        leaf();
    }
}

static void never_return(void) {
    for (;;) {
        leaf();
        swapcontext(&fiber, &home);
    }
}

OWN_FRAME static void yield(void) {
    swapcontext(&fiber, &home);
    use(&fiber);
}

static void keep_yielding(void) {
    for (;;) yield();
}

NO_HOOKS static void run_thread(void *(*body)(void *), void *argument, const pthread_attr_t *kind) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, kind, body, argument) == 0);
    pthread_join(thread, NULL);
}

// Hooks that only count follow no stack, and so cannot lose track of one.
NO_HOOKS static int doubts(void) {
    return hooks_only_count() ? 0 : 1;
}

SCENARIO(an_unannounced_stack_gives_a_warning) {
    run_unannounced(never_return, malloc(STACK_SIZE));
    expect("*>leaf=20 lost=0 warnings=%d", doubts());
}

static void *host_fiber(void *stack) {
    run_unannounced(never_return, stack);
    return NULL;
}

SCENARIO(an_unannounced_stack_above_a_threads_gives_a_warning) {
    run_thread(host_fiber, malloc(MEGABYTE), NULL);
    expect("*>leaf=20 lost=0 warnings=%d", doubts());
}

static void *allocate_and_host_fiber(void *unused) {
    (void)unused;
    return host_fiber(malloc(MEGABYTE));
}

SCENARIO(an_unannounced_stack_below_a_threads_gives_a_warning) {
    run_thread(allocate_and_host_fiber, NULL, NULL);
    expect("*>leaf=20 lost=0 warnings=%d", doubts());
}

// gcc's hooks after inlining tell neither a frame's size nor which function returns.
NO_HOOKS static void expect_warning_of_local_stack(void) {
    expect("*>leaf=10 *>yield=10 lost=0");
#ifndef HOOKS_AFTER_INLINING
    expect("warnings=%d", doubts());
#endif
}

// On AArch64 this looks like a callback after a longjmp.
NATIVE_SCENARIO(an_unannounced_stack_in_the_callers_array_gives_a_warning) {
    char stack[STACK_SIZE];
    run_unannounced(keep_yielding, stack);
    expect_warning_of_local_stack();
}

OWN_FRAME static void schedule(void *stack) {
    run_unannounced(keep_yielding, stack);
}

OWN_FRAME static void start_scheduler(void *stack) {
    schedule(stack);
}

SCENARIO(an_unannounced_stack_in_an_outer_array_gives_a_warning) {
    char stack[STACK_SIZE];
    start_scheduler(stack);
    expect_warning_of_local_stack();
}

NO_HOOKS static void *resume(void *unused) {
    swapcontext(&home, &fiber);
    return unused;
}

SCENARIO(a_coroutine_that_changes_threads_unseen_gives_a_warning) {
    prepare(makecontext, never_return, malloc(STACK_SIZE));
    resume(NULL);
    run_thread(resume, NULL, NULL);
    expect("*>leaf=2 lost=0 warnings=%d", doubts());
}

NO_HOOKS OWN_FRAME static void call_from_far_below(size_t distance) {
    char room[distance];
    use(room);
    leaf();
    use(room);
}

static void *go_deep(void *unused) {
    call_from_far_below(MEGABYTE);
    return unused;
}

SCENARIO(a_threads_own_stack_is_known_however_it_was_made) {
    pthread_attr_t kind;
    pthread_attr_init(&kind);
    pthread_attr_setstacksize(&kind, 2UL * MEGABYTE);
    run_thread(go_deep, NULL, &kind);
    pthread_attr_setstack(&kind, malloc(2UL * MEGABYTE), 2UL * MEGABYTE);
    run_thread(go_deep, NULL, &kind);
    expect("go_deep>leaf=2");
}

// qemu-user's stack cannot grow.
NATIVE_SCENARIO(the_first_stack_can_outgrow_its_first_limit) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    size_t depth = 32UL * MEGABYTE;
    limit.rlim_cur = 2 * depth;
    if (setrlimit(RLIMIT_STACK, &limit) != 0) skip_without("a hard limit of 64 MB on the stack");
    call_from_far_below(depth);
    expect("@>leaf=1");
}

static void handler(int signal_number) {
    (void)signal_number;
    leaf();
}

static void *take_signals(void *stack) {
    stack_t description = {.ss_sp = stack, .ss_size = STACK_SIZE, .ss_flags = (int)AUTODISARM};
    REQUIRE(sigaltstack(&description, NULL) == 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
    for (int i = 0; i < ROUNDS; i++) raise(SIGUSR1);
    return NULL;
}

// qemu-user has no SS_AUTODISARM.
NATIVE_SCENARIO(a_disarmed_signal_stack_is_known_at_its_first_use) {
    take_signals(malloc(STACK_SIZE));
    run_thread(take_signals, malloc(MEGABYTE), NULL);
    expect("take_signals>handler=20 handler>leaf=20 repairs=0");
}
