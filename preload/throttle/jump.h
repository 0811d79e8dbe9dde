// Puts a jump, or another call, in the place of a call on x86-64. That changes up to six bytes, in
// one store of a word.
//
// Another thread must fetch either the old instruction or the new one. Processors fetch code in
// aligned blocks of at least 16 bytes, so an instruction that lies in two is changed only while the
// process has one thread.
#ifndef CALLPROF_JUMP_H
#define CALLPROF_JUMP_H

#include <sys/single_threaded.h>

#include "preload/throttle/instructions.h"

#if HAS_SHORTCUTS

enum { FETCHED_BLOCK = 16 };

static inline bool lie_in_one(size_t block_size, uintptr_t start, uintptr_t end) {
    return start / block_size == (end - 1) / block_size;
}

static inline bool jump_can_replace(uintptr_t start, uintptr_t end) {
    return lie_in_one(__libc_single_threaded ? kernel_page_size() : FETCHED_BLOCK, start, end);
}

// The word also holds some of the code around the call. Only this library's patches could change
// that meanwhile, and under --fast they all hold the lock.
static inline struct code_change branch_in_place_of(uintptr_t start, uintptr_t end, uint8_t opcode,
                                                    uintptr_t target) {
    uintptr_t word = later_of(end - sizeof(uint64_t), start - start % FETCHED_BLOCK);
    uint8_t code[sizeof(uint64_t)];
    memcpy(code, (const void *)word, sizeof code);
    uint8_t *code_end = code + (end - word);
    int32_t distance = (int32_t)(target - end);
    if (end - start > RELATIVE_SIZE) code_end[-SLOT_SIZE] = HARMLESS_PREFIX;
    code_end[-RELATIVE_SIZE] = opcode;
    memcpy(code_end - sizeof distance, &distance, sizeof distance);
    struct code_change change = {word, 0};
    memcpy(&change.value, code, sizeof code);
    return change;
}

// An exchange is atomic wherever the word begins, but across two cache lines it can raise SIGBUS.
static inline void jump_store(struct code_change change) {
    if (lie_in_one(FETCHED_BLOCK, change.address, change.address + sizeof change.value)) {
        __asm__ volatile("xchgq %0, (%1)" : "+r"(change.value) : "r"(change.address) : "memory");
    } else {
        __asm__ volatile("movq %0, (%1)" : : "r"(change.value), "r"(change.address) : "memory");
    }
}

#endif

#endif
