// Signal handlers, which can interrupt a hook at any instruction.
#include <alloca.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "tests/programs/scenarios/scenario.h"

enum { STACK_SIZE = 256 * 1024, TICKS = 200 };
#define AUTODISARM (1U << 31)

static volatile long handled, worked;
static sigjmp_buf landing;

OWN_FRAME static void in_handler(void) {
    handled++;
}

static void handler(int number) {
    (void)number;
    in_handler();
}

static void jumping_handler(int number) {
    in_handler();
    siglongjmp(landing, number);
}

OWN_FRAME static void work(void) {
    leaf();
    worked++;
}

NO_HOOKS static void handle(int number, void (*function)(int)) {
    struct sigaction action = {.sa_handler = function, .sa_flags = SA_ONSTACK};
    REQUIRE(sigaction(number, &action, NULL) == 0);
}

NO_HOOKS static void use_signal_stack(void *memory, unsigned flags) {
    stack_t stack = {.ss_sp = memory, .ss_size = STACK_SIZE, .ss_flags = (int)flags};
    REQUIRE(sigaltstack(&stack, NULL) == 0);
}

NO_HOOKS static void set_timer(long microseconds) {
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

NO_HOOKS static void work_under_timer(void) {
    handle(SIGALRM, handler);
    set_timer(200);
    while (handled < TICKS) work();
    set_timer(0);
    expect("@>work=%ld work>leaf=%ld *>handler=%ld handler>in_handler=%ld repairs=0", worked,
           worked, handled, handled);
}

SCENARIO(handlers_that_interrupt_hooks_lose_no_call) {
    work_under_timer();
}

SCENARIO(a_signal_stack_can_lie_below_the_threads_own) {
    use_signal_stack(malloc(STACK_SIZE), 0);
    work_under_timer();
}

SCENARIO(a_signal_stack_can_lie_above_open_frames) {
    char stack[STACK_SIZE];
    use_signal_stack(stack, 0);
    work_under_timer();
}

// qemu-user has no SS_AUTODISARM.
NATIVE_SCENARIO(a_signal_stack_can_disarm_itself) {
    char stack[STACK_SIZE];
    use_signal_stack(stack, AUTODISARM);
    work_under_timer();
}

OWN_FRAME static void raise_signal(void) {
    raise(SIGUSR1);
    leaf();
}

NO_HOOKS static void jump_out_of_handlers(void) {
    handle(SIGUSR1, jumping_handler);
    for (volatile int i = 0; i < 10; i++) {
        if (!sigsetjmp(landing, 1)) raise_signal();
        work();
    }
    expect("@>raise_signal=10 raise_signal>jumping_handler=10 @>work=10 work>leaf=10 repairs=20");
}

SCENARIO(siglongjmp_out_of_a_handler_is_repaired) {
    jump_out_of_handlers();
}

SCENARIO(siglongjmp_off_a_signal_stack_is_repaired) {
    char stack[STACK_SIZE];
    use_signal_stack(stack, 0);
    jump_out_of_handlers();
}

// A call that was begun and then abandoned may or may not have reached its hook.
SCENARIO(handlers_that_never_return_into_a_hook_do_no_harm) {
    handle(SIGALRM, jumping_handler);
    if (!sigsetjmp(landing, 1)) set_timer(200);
    while (handled < TICKS) work();
    set_timer(0);
    expect("@>work=%ld..%ld work>leaf=%ld..%ld jumping_handler>in_handler=%ld", worked,
           worked + handled, worked, worked + handled, handled);
    expect_hooks_cut_short(handled);
}

static volatile long depth;

OWN_FRAME static void run_away(void) {
    depth++;
    if (depth > 0) run_away();
    depth--;
}

SCENARIO(a_program_can_handle_its_own_stack_overflow) {
    use_signal_stack(malloc(STACK_SIZE), 0);
    handle(SIGSEGV, jumping_handler);
    for (volatile int i = 0; i < 2; i++) {
        if (!sigsetjmp(landing, 1)) run_away();
        work();
    }
    expect("@>run_away=2 run_away>run_away=%ld..%ld run_away>jumping_handler=2 @>work=2", depth - 2,
           depth);
    expect_hooks_cut_short(2);
}

SCENARIO(runaway_recursion_leaves_a_profile) {
    expect("status=139 @>run_away=1 run_away>run_away=50000..1000000000");
    expect_hooks_cut_short(1);
    run_away();
}

NO_HOOKS static void jump_away(int number) {
    siglongjmp(landing, number);
}

static char *stack_bottom;

NO_HOOKS OWN_FRAME static void call_with_room(size_t room) {
    use(alloca((char *)__builtin_frame_address(0) - stack_bottom - room));
    leaf();
    use(NULL);
}

// The call that first has room to enter a slow path must also have room to finish it.
NO_HOOKS static void *call_with_more_and_more_room(void *in_child) {
    pid_t child = in_child ? fork() : 0;
    if (child) {
        await_success(child);
        return NULL;
    }
    use_signal_stack(malloc(STACK_SIZE), 0);
    volatile size_t room = 0;
    sigsetjmp(landing, 1);
    call_with_room(room += 16);
    if (in_child) _exit(0);
    return NULL;
}

NO_HOOKS static void call_at_end_of_stack(bool in_child) {
    size_t guard_size = 64 * 1024;
    char *memory = mmap(NULL, guard_size + STACK_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(mprotect(memory, guard_size, PROT_NONE) == 0);
    stack_bottom = memory + guard_size;
    handle(SIGSEGV, jump_away);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack_bottom, STACK_SIZE);
    pthread_t thread;
    pthread_create(&thread, &attributes, call_with_more_and_more_room, in_child ? &thread : NULL);
    pthread_join(thread, NULL);
    expect("*>leaf=1..1000");
}

SCENARIO(a_threads_first_hook_can_overflow_the_stack) {
    call_at_end_of_stack(false);
}

SCENARIO(the_first_hook_of_a_process_can_overflow_the_stack) {
    call_at_end_of_stack(true);
}

static void nesting_handler(int number) {
    (void)number;
    raise(SIGUSR2);
    in_handler();
}

SCENARIO(a_handler_on_the_signal_stack_can_interrupt_another) {
    use_signal_stack(malloc(STACK_SIZE), 0);
    signal(SIGUSR1, nesting_handler);
    handle(SIGUSR2, handler);
    for (int i = 0; i < 10; i++) raise_signal();
    expect("raise_signal>nesting_handler=10 nesting_handler>handler=10 raise_signal>leaf=10");
    expect("nesting_handler>in_handler=10 handler>in_handler=10 repairs=0");
}
