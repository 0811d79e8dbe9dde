// How a hook learns the registers of the function that called it. Include this first, and only in
// the file that defines the hooks.
//
// DEFINE_HOOK(name, first, second) passes `first` a hook_call with no `fp`. If that returns false,
// it passes `second` the fields of a whole one.
#ifndef CALLPROF_HOOK_ENTRY_H
#define CALLPROF_HOOK_ENTRY_H

#include <stdint.h>

#if defined(__aarch64__)

// In assembly, because gcc and clang disagree on what __builtin_dwarf_cfa means here.
#define DEFINE_HOOK(name, first, second)                                                           \
    __attribute__((used)) static void first##_called(uintptr_t function, uintptr_t return_address, \
                                                     uintptr_t pc, uintptr_t sp, uintptr_t fp) {   \
        if (LIKELY(first(&(struct hook_call){function, return_address, pc, sp, 0}))) return;       \
        second(function, return_address, pc, sp, fp);                                              \
    }                                                                                              \
    ASSEMBLY_FUNCTION(name, "mov x2, x30\nmov x3, sp\nmov x4, x29\nb " #first "_called\n");

#else

// Reserving the register spares each hook the three instructions that set up a frame. It takes
// -fomit-frame-pointer, without which gcc refuses the file. clang cannot do it.
#ifdef __clang__
#define CALLERS_FP (*(uintptr_t *)__builtin_frame_address(0))
#else
register uintptr_t callers_fp __asm__("rbp");
#define CALLERS_FP callers_fp
#endif

#define HOOK_CALL_FIELDS                                                                     \
    (uintptr_t) function, (uintptr_t)return_address, (uintptr_t)__builtin_return_address(0), \
        (uintptr_t)__builtin_dwarf_cfa()
#define DEFINE_HOOK(name, first, second)                                                  \
    EXPORT __attribute__((aligned(64))) void name(void *function, void *return_address) { \
        if (LIKELY(first(&(struct hook_call){HOOK_CALL_FIELDS, 0}))) return;              \
        second(HOOK_CALL_FIELDS, CALLERS_FP);                                             \
    }

#endif

#endif
