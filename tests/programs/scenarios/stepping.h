// Interrupts a call at each of its instructions in turn, by x86-64's trap flag.
#ifndef CALLPROF_STEPPING_H
#define CALLPROF_STEPPING_H

#include <alloca.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <ucontext.h>

#define STEPPER __attribute__((no_instrument_function, noinline, unused)) static

enum {
    TRAP_FLAG = 0x100,
    // Below the first, no call has a kept frame. After the second, they are given by sampling.
    DEEPER_THAN_PATHS = 1100,
    MORE_THAN_UNRATIONED_FRAMES = 17000,
    STACK_ALIGNMENT = 16,
};

// What kind of frame the interrupted call is to have.
enum place { KEPT_FRAME, SPARE_FRAME, FRAME_ABOUT_TO_BE_KEPT };

static volatile long steps_left, stepped_calls;
static void (*at_chosen_step)(int);
static sigjmp_buf after_step;  // for a handler that does not return

// With the trap flag, the processor raises SIGTRAP after every instruction.
STEPPER void set_stepping(bool on) {
    unsigned long flags = __builtin_ia32_readeflags_u64();
    __builtin_ia32_writeeflags_u64(on ? flags | TRAP_FLAG : flags & ~TRAP_FLAG);
}

// Steps with signals blocked do not count, as a real signal cannot come there.
STEPPER void count_step(int number, siginfo_t *details, void *context) {
    (void)details;
    ucontext_t *interrupted = context;
    if (sigismember(&interrupted->uc_sigmask, SIGALRM) || --steps_left != 0) return;
    interrupted->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
    at_chosen_step(number);
}

STEPPER void call_lower(void (*call)(void), size_t distance, bool stepping) {
    __asm__ volatile("" : : "r"(alloca(distance)) : "memory");
    set_stepping(stepping);
    call();
    set_stepping(false);
}

// Each stepped call follows a plain one, so that it finds the tables ready.
STEPPER void step_through_calls(void (*call)(void), size_t drift) {
    for (volatile long step = 1; steps_left <= 0; step++) {
        for (volatile int stepping = 0; stepping <= 1; stepping++) {
            steps_left = step;
            stepped_calls++;
            if (!sigsetjmp(after_step, 1)) call_lower(call, 1 + stepped_calls * drift, stepping);
        }
    }
}

__attribute__((noinline)) static void use_up_frame(void) {
    __asm__ volatile("");
}

__attribute__((noinline)) static void stepper(void (*call)(void), int depth, size_t drift) {
    if (depth > 0) {
        stepper(call, depth - 1, drift);
    } else {
        step_through_calls(call, drift);
    }
    __asm__ volatile("");
}

// `stepper` makes `stepped_calls` calls, and `handler` interrupts every other one.
STEPPER void interrupt_each_instruction(enum place place, void (*call)(void),
                                        void (*handler)(int)) {
    at_chosen_step = handler;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = count_step, .sa_flags = SA_SIGINFO},
              NULL);
    // A call at a new stack pointer needs a new frame.
    size_t drift = place == FRAME_ABOUT_TO_BE_KEPT ? STACK_ALIGNMENT : 0;
    for (size_t i = 1; drift && i <= MORE_THAN_UNRATIONED_FRAMES; i++) {
        call_lower(use_up_frame, i * drift, false);
    }
    stepper(call, place == SPARE_FRAME ? DEEPER_THAN_PATHS : 0, drift);
}

#endif
