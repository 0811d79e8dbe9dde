// Where a hook turns when a call is not routine. stack/call_stack.h has the rules that all follow.
#ifndef CALLPROF_HOOKS_H
#define CALLPROF_HOOKS_H

#include <stdint.h>

#include "preload/system/hook_symbols.h"

// These take a hook_call's fields one by one, in registers, so that the fast path can jump to them.
void enter_plainly(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp,
                   uintptr_t fp);
void leave_plainly(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp);
void enter_generally(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp,
                     uintptr_t fp);
void leave_generally(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp);
void enter_slowly(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp,
                  uintptr_t fp);
void leave_slowly(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp);

// `sp` is the stack pointer of the function that called the hook.
PRESERVES_REGISTERS void fentry_enter_otherwise(const uintptr_t *sp, uintptr_t fp);
PRESERVES_REGISTERS void fentry_leave_otherwise(const uintptr_t *sp);

#endif
