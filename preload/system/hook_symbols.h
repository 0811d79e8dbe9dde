// The functions that instrumented code calls. hooks/ defines them.
#ifndef CALLPROF_HOOK_SYMBOLS_H
#define CALLPROF_HOOK_SYMBOLS_H

#include "preload/shared/processor.h"

typedef void hook_function(void *function, void *return_address);
hook_function __cyg_profile_func_enter, __cyg_profile_func_exit;
// The same two. Those names can stand for hooks of the program's own that pass calls on to these,
// and whose calls must not be patched.
__attribute__((visibility("hidden"))) hook_function own_enter_hook, own_exit_hook;

// gcc's hooks after inlining, on x86-64. The stubs in preload/gcc/ jump to them before a function's
// first instruction and before its `ret`. They have no arguments, and any register may be live.
PRESERVES_REGISTERS void fentry_enter(void);
PRESERVES_REGISTERS void fentry_leave(void);

// Stands for the function's address in a call of those two. An entry is then known by its site, and
// an exit by its stack pointer, which is the same as at the entry.
enum { FENTRY_FUNCTION = 1 };

#endif
