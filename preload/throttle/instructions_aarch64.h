// Hook calls on AArch64. The architecture lets only B, BL, NOP and a few others replace one another
// under a running thread.
#ifndef CALLPROF_INSTRUCTIONS_AARCH64_H
#define CALLPROF_INSTRUCTIONS_AARCH64_H

#include <sys/single_threaded.h>

#define NOP UINT32_C(0xd503201f)
#define LANDING_PAD UINT32_C(0xd503245f)
#define IS_BL(word) ((word) >> 26 == 0x25)
#define IS_BLR(word) (((word)&0xfffffc1f) == 0xd63f0000)
#define IS_ADRP(word) (((word)&0x9f000000) == 0x90000000)
#define IS_LDR(word) ((word) >> 22 == 0x3e5)
#define TARGET_REGISTER(word) ((word)&31)
#define BASE_REGISTER(word) ((word) >> 5 & 31)

enum { WORD_SIZE = 4, LOOK_BACK_WORDS = 32 };

static inline intptr_t sign_extend(uint32_t value, unsigned bits) {
    return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

// The slot that an ADRP at `address` and an LDR name together.
static inline uintptr_t named_slot(uintptr_t address, uint32_t adrp, uint32_t ldr) {
    intptr_t pages = sign_extend((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);
    return (address & ~(uintptr_t)0xfff) + pages * 4096 + (uintptr_t)(ldr >> 10 & 0xfff) * 8;
}

static inline bool leads_to(uintptr_t target, uintptr_t hook) {
    uint32_t stub[4];
    if (target == hook) return true;
    if (!read_safely(target, stub, sizeof stub)) return false;
    size_t at = stub[0] == LANDING_PAD;
    return IS_ADRP(stub[at]) && IS_LDR(stub[at + 1]) &&
           slot_holds(named_slot(target + at * WORD_SIZE, stub[at], stub[at + 1]), hook);
}

// With -fno-plt, the register that BLR calls was loaded from the hook's slot shortly before.
static inline bool register_leads_to(uintptr_t pc, uint32_t called, uintptr_t hook) {
    uint32_t code[LOOK_BACK_WORDS];
    if (!read_safely(pc - sizeof code, code, sizeof code)) return false;
    int load = LOOK_BACK_WORDS - 2;
    while (load > 0 && !(IS_LDR(code[load]) && TARGET_REGISTER(code[load]) == called)) load--;
    for (int page = load - 1; page >= 0; page--) {
        if (!IS_ADRP(code[page]) || TARGET_REGISTER(code[page]) != BASE_REGISTER(code[load]))
            continue;
        uintptr_t address = pc - sizeof code + (uintptr_t)page * WORD_SIZE;
        return slot_holds(named_slot(address, code[page], code[load]), hook);
    }
    return false;
}

static inline bool instruction_calls(uintptr_t pc, uintptr_t hook, struct code_change *change) {
    uint32_t word = 0;
    *change = (struct code_change){pc - WORD_SIZE, NOP};
    if (!read_safely(change->address, &word, sizeof word)) return false;
    if (IS_BL(word)) return leads_to(change->address + sign_extend(word, 26) * WORD_SIZE, hook);
    return IS_BLR(word) && __libc_single_threaded &&
           register_leads_to(pc, BASE_REGISTER(word), hook);
}

static inline uintptr_t instruction_call_target(uintptr_t pc) {
    uint32_t word = 0;
    if (!read_safely(pc - WORD_SIZE, &word, sizeof word) || !IS_BL(word)) return 0;
    return pc - WORD_SIZE + sign_extend(word, 26) * WORD_SIZE;
}

static inline bool instruction_is_patched(uintptr_t pc) {
    uint32_t word = 0;
    return read_safely(pc - WORD_SIZE, &word, sizeof word) && word == NOP;
}

// RET is not among the instructions that may be swapped in.
static inline bool instruction_jumps(uintptr_t address, uintptr_t end,
                                     const struct record_module *module, uintptr_t hook,
                                     struct code_change *change) {
    (void)address, (void)end, (void)module, (void)hook, (void)change;
    return false;
}

static inline void instruction_store(struct code_change change) {
    STORE(*(uint32_t *)change.address, (uint32_t)change.value);
    __builtin___clear_cache((char *)change.address, (char *)change.address + WORD_SIZE);
}

#endif
