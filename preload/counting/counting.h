// The hooks under --fast, for the calls that are not routine.
#ifndef CALLPROF_COUNTING_H
#define CALLPROF_COUNTING_H

#include "preload/counting/hot_slots.h"

// Takes a hook_call's fields in registers, so that another hook can jump here.
void counting_enter(uintptr_t function, uintptr_t return_address, uintptr_t pc);
// `factor` is that of the shortcut that the call came through, or 0.
void counting_enter_without_slot(const struct hook_call *call, uint32_t factor);

// The exit hooks have nothing to do, so now and then one takes the call that led to it out of the
// program. The more often a call runs, the sooner that is, and one that seldom runs costs no patch.
extern __thread int32_t exits_until_patch __attribute__((visibility("hidden")));
void counting_patch_exit(uintptr_t function, uintptr_t return_address, uintptr_t pc);

static ALWAYS_INLINE void counting_leave(uintptr_t function, uintptr_t return_address,
                                         uintptr_t pc) {
    if (UNLIKELY(--exits_until_patch < 0)) counting_patch_exit(function, return_address, pc);
}

// What the stubs of gcc's hooks after inlining jump to, in place of fentry_enter and fentry_leave.
PRESERVES_REGISTERS void fentry_count(void);
PRESERVES_REGISTERS void fentry_skip_exit(void);

#endif
