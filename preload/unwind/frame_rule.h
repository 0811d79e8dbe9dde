// How to find a frame's canonical frame address, which is what tells one open call from another:
// the stack pointer as it was before the call instruction.
#ifndef CALLPROF_FRAME_RULE_H
#define CALLPROF_FRAME_RULE_H

#include <stdbool.h>
#include <stdint.h>

enum frame_base {
    FRAME_FROM_SP,
    FRAME_FROM_FP,
    FRAME_STORED_AT_FP,  // gcc's way in a function that both realigns the stack and uses alloca
    // No usable unwind table. Just above the stack pointer still orders nested calls correctly.
    FRAME_GUESSED,
};

struct frame_rule {
    uintptr_t start, end;  // the machine code that the unwind entry covers; both 0 without one
    enum frame_base base;
    int32_t offset;
    int32_t saved_fp_offset;  // from the frame address to the caller's fp; 0 if it is not saved
};

// The rule at the return address `pc`. `unwind_table` is its module's .eh_frame_hdr, or NULL.
struct frame_rule frame_rule_at(const void *unwind_table, uintptr_t pc);

static inline uintptr_t frame_rule_address(const struct frame_rule *rule, uintptr_t sp,
                                           uintptr_t fp) {
    if (rule->base == FRAME_STORED_AT_FP) return *(const uintptr_t *)(fp + rule->offset);
    return (rule->base == FRAME_FROM_FP ? fp : sp) + rule->offset;
}

static inline bool frame_rule_covers(const struct frame_rule *rule, uintptr_t return_address) {
    return return_address > rule->start && return_address <= rule->end;
}

#endif
