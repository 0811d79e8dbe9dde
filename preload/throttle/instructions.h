// Recognizes the instructions that lead to a hook. Each processor's header defines:
//
//   instruction_calls       whether the instruction before `pc` calls `hook`, and how to cancel it
//   instruction_is_patched  whether another thread has cancelled it since this one ran it
//   instruction_jumps       the same for a jump at `address`, in code that ends at `end`
//   instruction_call_target where the instruction before `pc` leads, if it looks like a direct call
//   instruction_store       makes the change in one store, which other threads see whole
#ifndef CALLPROF_INSTRUCTIONS_H
#define CALLPROF_INSTRUCTIONS_H

#include <string.h>

#include "preload/shared/record_layout.h"
#include "preload/system/kernel.h"

struct code_change {
    uintptr_t address;
    uint64_t value;
};

// What is decoded may turn out not to be an instruction, and then points anywhere.
static inline bool read_safely(uintptr_t address, void *copy, size_t size) {
    size_t last_word = size > sizeof(uint64_t) ? size - sizeof(uint64_t) : 0;
    if (!kernel_can_read(address) || !kernel_can_read(address + last_word)) return false;
    memcpy(copy, (const void *)address, size);
    return true;
}

static inline bool slot_holds(uintptr_t slot, uintptr_t hook) {
    uintptr_t target = 0;
    return read_safely(slot, &target, sizeof target) && target == hook;
}

#if defined(__x86_64__)
#include "preload/throttle/instructions_x86_64.h"
#else
#include "preload/throttle/instructions_aarch64.h"
#endif

#endif
