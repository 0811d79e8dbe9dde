// ucontext coroutines. A body's caller is whatever the thread's own stack had on top.
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "tests/programs/scenarios/scenario.h"

enum { STACK_SIZE = 64 * 1024, ROUNDS = 10 };
static ucontext_t home, first, second;

NO_HOOKS static void *new_stack(void) {
    return mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

NO_HOOKS static void prepare(ucontext_t *context, void (*body)(void), void *stack,
                             ucontext_t *afterwards) {
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    context->uc_link = afterwards;
    makecontext(context, body, 0);
}

OWN_FRAME static void transfer(ucontext_t *from, ucontext_t *to) {
    swapcontext(from, to);
}

static void generate(void) {
    for (int i = 0; i < ROUNDS; i++) {
        leaf();
        transfer(&first, &home);
    }
}

NO_HOOKS static void drain_generator(void *stack) {
    prepare(&first, generate, stack, &home);
    for (int i = 0; i <= ROUNDS; i++) transfer(&home, &first);
    leaf();
}

SCENARIO(a_coroutine_keeps_its_callers_until_it_finishes) {
    drain_generator(new_stack());
    expect("transfer>generate=1 generate>leaf=10 @>leaf=1 generate>transfer=10 @>transfer=11");
    expect("repairs=0");
}

SCENARIO(a_coroutine_stack_can_be_a_local_array) {
    char stack[STACK_SIZE];
    drain_generator(stack);
    expect("transfer>generate=1 generate>leaf=10 @>leaf=1 generate>transfer=10 @>transfer=11");
}

static void ping(void) {
    for (int i = 0; i < ROUNDS; i++) {
        leaf();
        transfer(&first, &second);
    }
}

static void pong(void) {
    for (;;) {
        leaf();
        transfer(&second, &first);
    }
}

NO_HOOKS static void yield_to_twin(void) {
    static bool second_runs;
    second_runs = !second_runs;
    swapcontext(second_runs ? &first : &second, second_runs ? &second : &first);
}

OWN_FRAME static void yield_and_call(void) {
    yield_to_twin();
    leaf();
}

static void run_as_twin(void) {
    for (int i = 0; i < ROUNDS; i++) {
        yield_to_twin();
        yield_and_call();
    }
    yield_to_twin();
}

SCENARIO(coroutines_on_the_same_call_path_are_told_apart) {
    prepare(&first, run_as_twin, new_stack(), &home);
    prepare(&second, run_as_twin, new_stack(), &home);
    transfer(&home, &first);
    expect("run_as_twin>yield_and_call=20 yield_and_call>leaf=20 repairs=0");
}

SCENARIO(coroutines_can_switch_directly_to_each_other) {
    prepare(&first, ping, new_stack(), &home);
    prepare(&second, pong, new_stack(), &home);
    swapcontext(&home, &first);
    leaf();
    expect("@>ping=1 @>pong=1 ping>leaf=10 pong>leaf=10 @>leaf=1 ping>transfer=10");
    expect("pong>transfer=10 repairs=0");
}

static void nest(void) {
    char stack[STACK_SIZE];
    prepare(&second, pong, stack, NULL);
    for (int i = 0; i < ROUNDS; i++) {
        transfer(&first, &second);
        leaf();
    }
}

SCENARIO(a_coroutine_can_run_another_on_part_of_its_own_stack) {
    static char stack[4 * STACK_SIZE];
    getcontext(&first);
    first.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    first.uc_link = &home;
    makecontext(&first, nest, 0);
    swapcontext(&home, &first);
    leaf();
    expect("@>nest=1 @>pong=1 nest>leaf=10 pong>leaf=10 @>leaf=1");
}

SCENARIO(the_stack_of_a_suspended_coroutine_can_be_freed) {
    for (int i = 0; i < ROUNDS; i++) {
        char *stack = new_stack();
        prepare(&first, generate, stack, &home);
        swapcontext(&home, &first);
        REQUIRE(mprotect(stack, STACK_SIZE, PROT_NONE) == 0);
        leaf();
    }
    expect("@>generate=10 generate>leaf=10 @>leaf=10");
}

SCENARIO(the_stack_of_a_suspended_coroutine_can_be_reused) {
    char *stack = new_stack();
    for (int i = 0; i < ROUNDS; i++) {
        prepare(&first, generate, stack, &home);
        swapcontext(&home, &first);
    }
    expect("@>generate=10 generate>leaf=10");
}

OWN_FRAME static void abandon_local_coroutine(void) {
    char stack[STACK_SIZE];
    prepare(&first, generate, stack, &home);
    swapcontext(&home, &first);
}

OWN_FRAME static void descend(int depth) {
    char room[1000];
    use(room);
    if (depth > 1) descend(depth - 1);
}

SCENARIO(the_thread_can_grow_into_an_abandoned_local_stack) {
    for (int i = 0; i < 3; i++) {
        abandon_local_coroutine();
        descend(100);
    }
    expect("abandon_local_coroutine>generate=3 @>descend=3 descend>descend=297");
}

static void *resume_once(void *unused) {
    transfer(&home, &first);
    return unused;
}

SCENARIO(a_coroutine_can_move_between_threads) {
    prepare(&first, generate, new_stack(), &home);
    for (int i = 0; i <= ROUNDS; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, resume_once, NULL);
        pthread_join(thread, NULL);
    }
    expect("transfer>generate=1 generate>leaf=10 generate>transfer=10 resume_once>transfer=11");
}

static void add_many(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) {
    REQUIRE(a + 2 * b + c + d + e + f + g + h + i + 3 * j == 77);
}

SCENARIO(makecontext_passes_all_its_arguments) {
    prepare(&first, generate, new_stack(), &home);
    makecontext(&first, (void (*)(void))add_many, 10, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    swapcontext(&home, &first);
    expect("@>add_many=1");
}

static ucontext_t crowd[2000];
static size_t turn;

static void take_turns(void) {
    for (;;) {
        transfer(&crowd[turn], &home);
        leaf();
    }
}

SCENARIO(coroutines_have_no_small_cap) {
    size_t count = sizeof crowd / sizeof *crowd;
    for (size_t i = 0; i < count; i++) prepare(&crowd[i], take_turns, new_stack(), NULL);
    for (size_t i = 0; i < 3 * count; i++) swapcontext(&home, &crowd[turn = i % count]);
    expect("@>take_turns=2000 take_turns>leaf=4000 take_turns>transfer=6000 repairs=0");
}

static jmp_buf at_home, in_coroutine;

OWN_FRAME static void jump(jmp_buf from, jmp_buf to) {
    if (!_setjmp(from)) _longjmp(to, 1);
}

static void generate_by_jumping(void) {
    for (;;) {
        leaf();
        jump(in_coroutine, at_home);
    }
}

SCENARIO(coroutines_can_switch_by_longjmp) {
    prepare(&first, generate_by_jumping, new_stack(), NULL);
    if (!_setjmp(at_home)) setcontext(&first);
    for (int i = 1; i < ROUNDS; i++) jump(at_home, in_coroutine);
    leaf();
    expect("@>generate_by_jumping=1 generate_by_jumping>leaf=10 @>leaf=1 repairs=0");
}

static void handler(int number) {
    (void)number;
}

OWN_FRAME static void give_way(void) {
    raise(SIGUSR1);
    _longjmp(in_coroutine, 1);
}

static void signal_and_jump(void) {
    for (;;) {
        if (!_setjmp(in_coroutine)) give_way();
        leaf();
        transfer(&first, &home);
    }
}

SCENARIO(a_coroutine_can_take_signals_and_longjmp) {
    sigaltstack(&(stack_t){.ss_sp = new_stack(), .ss_size = STACK_SIZE}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
    prepare(&first, signal_and_jump, new_stack(), NULL);
    for (int i = 0; i < ROUNDS; i++) swapcontext(&home, &first);
    expect("signal_and_jump>give_way=10 give_way>handler=10 signal_and_jump>leaf=10 repairs=10");
}

static void fork_and_yield(void) {
    pid_t child = fork();
    if (child) await_success(child);
    leaf();
    transfer(&first, &home);
}

SCENARIO(a_coroutine_can_fork) {
    prepare(&first, fork_and_yield, new_stack(), NULL);
    swapcontext(&home, &first);
    leaf();
    expect("@>fork_and_yield=1 fork_and_yield>leaf=2 @>leaf=2 processes=2");
}

static void preempt(int number) {
    (void)number;
    swapcontext(&first, &home);
}

static void be_preempted(void) {
    for (;;) {
        leaf();
        raise(SIGUSR1);
    }
}

SCENARIO(a_handler_can_switch_coroutines) {
    signal(SIGUSR1, preempt);
    prepare(&first, be_preempted, new_stack(), NULL);
    for (int i = 0; i < ROUNDS; i++) transfer(&home, &first);
    expect("be_preempted>leaf=10 be_preempted>preempt=10 @>transfer=10 repairs=0");
}

// libc's own makecontext stands in for a hand-written one: the library does not hear of it.
SCENARIO(unannounced_stacks_cost_callers_but_no_counts) {
    void (*make)(ucontext_t *, void (*)(void), int, ...) =
        dlsym(dlopen("libc.so.6", RTLD_NOW), "makecontext");
    for (int i = 0; i < ROUNDS; i++) {
        char *stack = new_stack();
        getcontext(&first);
        first.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
        make(&first, generate, 0);
        for (int j = 0; j < 3; j++) transfer(&home, &first);
        swapcontext(&home, &first);
        REQUIRE(mprotect(stack, STACK_SIZE, PROT_NONE) == 0);
        leaf();
    }
    expect("*>generate=10 *>leaf=50 *>transfer=70 lost=0 warnings=%d", hooks_only_count() ? 0 : 1);
}
