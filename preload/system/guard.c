// Blocks signals around the slow paths, and holds the one lock.
#include "preload/system/guard.h"

#include <linux/futex.h>
#include <signal.h>

#include "preload/system/control.h"

enum { SLOW_PATH_STACK_SIZE = 1280, FIRST_CALL_STACK_SIZE = 2816 };
enum lock_state { FREE, TAKEN, CONTENDED };

__thread unsigned guard_depth;
static __thread bool holds_lock;

// A stack overflow with SIGSEGV blocked kills at once. Let it happen first, so that a program that
// handles its own overflows still can.
static NEVER_INLINE void touch_stack(void) {
    char room[LOAD(control.mode) == MODE_CLOSED ? FIRST_CALL_STACK_SIZE : SLOW_PATH_STACK_SIZE];
    room[0] = 0;
    __asm__ volatile("" : : "r"(room) : "memory");
}

kernel_signals guard_enter(void) {
    // Single-stepping and seccomp raise these two, and the kernel kills rather than hold them back.
    const kernel_signals blocked = ~(1UL << (SIGTRAP - 1) | 1UL << (SIGSYS - 1));
    kernel_signals saved = 0;
    if (guard_depth == 0) {
        touch_stack();
        KERNEL(rt_sigprocmask, SIG_BLOCK, &blocked, &saved, sizeof saved);
    }
    guard_depth++;
    return saved;
}

void guard_leave(const kernel_signals *saved) {
    if (--guard_depth == 0) KERNEL(rt_sigprocmask, SIG_SETMASK, saved, NULL, sizeof *saved);
}

bool lock_acquire(void) {
    if (holds_lock) return false;
    uint32_t expected = FREE;
    if (!__atomic_compare_exchange_n(&control.lock, &expected, TAKEN, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED)) {
        while (__atomic_exchange_n(&control.lock, CONTENDED, __ATOMIC_ACQUIRE) != FREE) {
            KERNEL(futex, &control.lock, FUTEX_WAIT_PRIVATE, CONTENDED);
        }
    }
    holds_lock = true;
    return true;
}

void lock_release(const bool *outermost) {
    if (!*outermost) return;
    holds_lock = false;
    if (__atomic_exchange_n(&control.lock, FREE, __ATOMIC_RELEASE) == CONTENDED) {
        KERNEL(futex, &control.lock, FUTEX_WAKE_PRIVATE, 1);
    }
}
