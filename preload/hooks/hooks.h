// The two functions that instrumented code calls, and where they turn when a call is not routine.
#ifndef CALLPROF_HOOKS_H
#define CALLPROF_HOOKS_H

#include <stdint.h>

typedef void hook_function(void *function, void *call_site);
hook_function __cyg_profile_func_enter, __cyg_profile_func_exit;

// These take a hook_call's fields one by one, in registers, so that the fast path can jump to them.
void enter_plainly(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp,
                   uintptr_t fp);
void leave_plainly(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp);
void enter_generally(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp,
                     uintptr_t fp);
void leave_generally(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp);
void enter_slowly(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp,
                  uintptr_t fp);
void leave_slowly(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp);

#endif
