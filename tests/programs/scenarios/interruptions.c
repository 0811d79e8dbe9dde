// Whatever a handler does, between any two instructions of a call. All need x86-64's trap flag.
#include <execinfo.h>

#include "tests/programs/scenarios/scenario.h"
#include "tests/programs/scenarios/stepping.h"

enum { FEWEST_STEPS = 50, FEWEST_STEPS_TO_COUNT = 30, STACK_SIZE = 256 * 1024 };

static volatile long handled, worked;
static volatile bool is_child;

OWN_FRAME static void work(void) {
    worked++;
}

NO_HOOKS static void interrupt(enum place place, void (*call)(void), void (*handler)(int)) {
    interrupt_each_instruction(place, call, handler);
    REQUIRE(handled > (hooks_only_count() ? FEWEST_STEPS_TO_COUNT : FEWEST_STEPS));
}

OWN_FRAME static void in_handler(void) {
    handled++;
}

static void returning_handler(int number) {
    (void)number;
    in_handler();
}

NATIVE_SCENARIO(a_handler_can_run_between_any_two_instructions) {
    interrupt(KEPT_FRAME, work, returning_handler);
    expect("stepper>work=%ld *>returning_handler=%ld returning_handler>in_handler=%ld repairs=0",
           stepped_calls, handled, handled);
}

static void *outermost_address;
static volatile bool can_unwind;

NO_HOOKS static void *unwind_to_the_end(void) {
    void *addresses[64];
    return addresses[backtrace(addresses, 64) - 1];
}

NO_HOOKS static void unwinding_handler(int number) {
    (void)number;
    REQUIRE(!can_unwind || unwind_to_the_end() == outermost_address);
    handled++;
}

// Its epilogue restores the frame pointer, which its caller's unwind rule needs.
OWN_FRAME static void work_in_a_large_frame(void) {
    use(alloca(1 + worked % 2));
}

// The code that sets the trap flag has no true unwind rule.
NO_HOOKS static void work_unwindably(void) {
    can_unwind = true;
    work_in_a_large_frame();
    can_unwind = false;
}

NATIVE_SCENARIO(a_handler_can_unwind_from_any_instruction) {
    outermost_address = unwind_to_the_end();
    interrupt(KEPT_FRAME, work_unwindably, unwinding_handler);
    expect("stepper>work_in_a_large_frame=%ld", stepped_calls);
}

static void jumping_handler(int number) {
    in_handler();
    siglongjmp(after_step, number);
}

NO_HOOKS static void jump_from_each_instruction(enum place place) {
    interrupt(place, work, jumping_handler);
    expect("stepper>work=%ld..%ld jumping_handler>in_handler=%ld", worked, stepped_calls, handled);
    expect_hooks_cut_short(handled);
}

NATIVE_SCENARIO(a_handler_can_jump_away_from_any_instruction) {
    jump_from_each_instruction(KEPT_FRAME);
}

NATIVE_SCENARIO(a_handler_can_jump_away_while_a_spare_frame_is_taken) {
    jump_from_each_instruction(SPARE_FRAME);
}

OWN_FRAME static void in_child(void) {
    leaf();
}

// Every other child ends with no further hook to set its record right.
NO_HOOKS static void work_or_end(void) {
    work();
    if (is_child && handled % 2) in_child();
    if (is_child) _exit(0);
}

static void forking_handler(int number) {
    (void)number;
    pid_t child = fork();
    is_child = child == 0;
    if (is_child) return;
    await_success(child);
    in_handler();
}

// The last few children are forked after that check, and end at their next.
NATIVE_SCENARIO(a_handler_can_fork_at_any_instruction) {
    interrupt(KEPT_FRAME, work_or_end, forking_handler);
    if (is_child) work_or_end();
    // Hooks that only count have nothing to record in a child that begins no call.
    long fewest_processes = hooks_only_count() ? handled / 2 - 5 : handled + 1;
    expect("stepper>in_child=%ld..%ld in_child>leaf=%ld..%ld processes=%ld..%ld", handled / 2 - 5,
           handled / 2, handled / 2 - 5, handled / 2, fewest_processes, handled + 1);
}

static ucontext_t preempted, other;

static void run_other(void) {
    for (;;) {
        in_handler();
        swapcontext(&other, &preempted);
    }
}

// With no hook of its own, it returns with the other coroutine's calls on top.
NO_HOOKS static void switching_handler(int number) {
    (void)number;
    swapcontext(&preempted, &other);
}

NATIVE_SCENARIO(a_handler_can_switch_coroutines_at_any_instruction) {
    getcontext(&other);
    other.uc_stack = (stack_t){.ss_sp = malloc(STACK_SIZE), .ss_size = STACK_SIZE};
    makecontext(&other, run_other, 0);
    interrupt(KEPT_FRAME, work, switching_handler);
    expect("stepper>work=%ld run_other>in_handler=%ld", stepped_calls, handled);
}
