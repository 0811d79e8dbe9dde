// The functions that instrumented code calls.
#ifndef CALLPROF_HOOK_NAMES_H
#define CALLPROF_HOOK_NAMES_H

#include <glib.h>

#define ENTRY_HOOK_NAME "__cyg_profile_func_enter"

// Bits of a set. HOOK_GCC_STUB is either of the two in gcc_stubs.h, which need have no names.
enum hook_role { HOOK_NONE = 0, HOOK_ENTRY = 1 << 0, HOOK_EXIT = 1 << 1, HOOK_GCC_STUB = 1 << 2 };

// `symbol` may be NULL.
static inline enum hook_role hook_role_of(const char *symbol) {
    if (g_strcmp0(symbol, ENTRY_HOOK_NAME) == 0) return HOOK_ENTRY;
    if (g_strcmp0(symbol, "__cyg_profile_func_exit") == 0) return HOOK_EXIT;
    return HOOK_NONE;
}

#endif
