// The functions that instrumented code calls. hooks/ defines them.
#ifndef CALLPROF_HOOK_SYMBOLS_H
#define CALLPROF_HOOK_SYMBOLS_H

typedef void hook_function(void *function, void *return_address);
hook_function __cyg_profile_func_enter, __cyg_profile_func_exit;

#endif
