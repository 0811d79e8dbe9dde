// What the code around a call of gcc's entry hook after inlining says about its function.
#ifndef CALLPROF_FENTRY_SITE_H
#define CALLPROF_FENTRY_SITE_H

#include "preload/unwind/frame_rule.h"

// A nested function, such as an internal procedure in Fortran, pushes its static chain around the
// call. `pc` is the hook's return address, here as below.
static inline bool fentry_site_pushes_chain(uintptr_t pc) {
    const uint8_t *code = (const uint8_t *)pc;
    return code[0] == 0x41 && code[1] == 0x5a;  // pop %r10
}

// It needs no unwind table, as the stack pointer is still the one that the function began with.
struct frame_rule fentry_site_rule(const void *unwind_table, uintptr_t pc);

// Where the function begins. `rule` is the site's.
uintptr_t fentry_site_function(const struct frame_rule *rule, uintptr_t pc);

#endif
