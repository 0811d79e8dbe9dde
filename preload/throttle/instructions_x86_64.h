// Hook calls on x86-64. Each change is to one opcode byte, and keeps the instruction's length.
#ifndef CALLPROF_INSTRUCTIONS_X86_64_H
#define CALLPROF_INSTRUCTIONS_X86_64_H

enum {
    CALL_RELATIVE = 0xe8,
    JUMP_RELATIVE = 0xe9,
    INDIRECT = 0xff,  // followed by one of the next two, with -fno-plt and in a PLT
    CALL_SLOT = 0x15,
    JUMP_SLOT = 0x25,
    TEST_IMMEDIATE = 0xa9,  // these two change only the flags, as any call may
    TEST_MEMORY = 0x85,
    RETURN = 0xc3,
    HARMLESS_PREFIX = 0x67,
    RELATIVE_SIZE = 5,
    SLOT_SIZE = 6,
};

// The address named by the four bytes that end an instruction.
static inline uintptr_t named_address(uintptr_t instruction_end, const uint8_t *copy_end) {
    int32_t distance;
    memcpy(&distance, copy_end - sizeof distance, sizeof distance);
    return instruction_end + distance;
}

static inline bool leads_to(uintptr_t target, uintptr_t hook) {
    uint8_t stub[16];
    if (target == hook) return true;
    if (!read_safely(target, stub, sizeof stub)) return false;
    size_t at = memcmp(stub, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;  // endbr64
    if (stub[at] == 0xf2) {
        at += 1;  // the bnd prefix
    } else if (memcmp(stub + at, "\x41\xbb", 2) == 0) {
        at += 6;  // mold's mov $index, %r11d
    }
    return stub[at] == INDIRECT && stub[at + 1] == JUMP_SLOT &&
           slot_holds(named_address(target + at + SLOT_SIZE, stub + at + SLOT_SIZE), hook);
}

static inline bool instruction_calls(uintptr_t pc, uintptr_t hook, struct code_change *change) {
    uint8_t code[8];
    if (!read_safely(pc - sizeof code, code, sizeof code)) return false;
    const uint8_t *end = code + sizeof code;
    if (end[-RELATIVE_SIZE] == CALL_RELATIVE) {
        *change = (struct code_change){pc - RELATIVE_SIZE, TEST_IMMEDIATE};
        return leads_to(named_address(pc, end), hook);
    }
    *change = (struct code_change){pc - SLOT_SIZE, TEST_MEMORY};
    return end[-SLOT_SIZE] == INDIRECT && end[-SLOT_SIZE + 1] == CALL_SLOT &&
           slot_holds(named_address(pc, end), hook);
}

static inline uintptr_t instruction_call_target(uintptr_t pc) {
    uint8_t code[RELATIVE_SIZE];
    if (!read_safely(pc - sizeof code, code, sizeof code) || code[0] != CALL_RELATIVE) return 0;
    return named_address(pc, code + sizeof code);
}

static inline bool instruction_is_patched(uintptr_t pc) {
    uint8_t code[SLOT_SIZE];
    return read_safely(pc - sizeof code, code, sizeof code) &&
           (code[1] == TEST_IMMEDIATE || (code[0] == TEST_MEMORY && code[1] == CALL_SLOT));
}

// No return address shows where this instruction starts. The evidence is that it names, to the
// byte, the hook's own stub or slot.
static inline bool instruction_jumps(uintptr_t address, uintptr_t end,
                                     const struct record_module *module, uintptr_t hook,
                                     struct code_change *change) {
    const uint8_t *code = (const uint8_t *)address;
    bool relative = code[0] == JUMP_RELATIVE;
    size_t size = relative ? RELATIVE_SIZE : SLOT_SIZE;
    if (address + size > end || !(relative || (code[0] == INDIRECT && code[1] == JUMP_SLOT))) {
        return false;
    }
    uintptr_t target = named_address(address + size, code + size);
    if (target < module->start || target >= module->end) return false;
    *change = (struct code_change){address, RETURN};
    return relative ? leads_to(target, hook) : slot_holds(target, hook);
}

// A call of the module's own stub before a `ret`, as every `ret` has with hooks after inlining. The
// name alone would not do: `movl $309, -0x18(%rbp)` ends with the bytes of a call 309 bytes ahead.
static inline bool instruction_calls_stub(uintptr_t address, uintptr_t end,
                                          const struct record_module *module, uintptr_t hook,
                                          struct code_change *change) {
    const uint8_t *code = (const uint8_t *)address;
    if (address + RELATIVE_SIZE >= end || code[0] != CALL_RELATIVE || code[RELATIVE_SIZE] != RETURN)
        return false;
    uintptr_t target = named_address(address + RELATIVE_SIZE, code + RELATIVE_SIZE);
    *change = (struct code_change){address, TEST_IMMEDIATE};
    return target >= module->start && target < module->end && leads_to(target, hook);
}

// gcc's entry stub while it counts: it jumps to its next instruction, or that has been cancelled.
static inline bool is_counting_stub(uintptr_t address) {
    uint8_t code[sizeof(uint64_t)];
    return read_safely(address, code, sizeof code) &&
           (code[0] == INDIRECT || code[0] == TEST_MEMORY) && code[1] == JUMP_SLOT &&
           slot_holds(named_address(address + SLOT_SIZE, code + SLOT_SIZE), address + SLOT_SIZE);
}

// Whether that jump is at `address`, and is still to be cancelled.
static inline bool instruction_jumps_to_next(uintptr_t address, struct code_change *change) {
    *change = (struct code_change){address, TEST_MEMORY};
    return is_counting_stub(address) && *(const uint8_t *)address == INDIRECT;
}

// The size of the instruction before `pc` if it calls such a stub, and otherwise 0.
static inline size_t instruction_size_of_stub_call(uintptr_t pc, const uint8_t *copy_end) {
    uintptr_t target = named_address(pc, copy_end);
    if (copy_end[-RELATIVE_SIZE] == CALL_RELATIVE)
        return is_counting_stub(target) ? RELATIVE_SIZE : 0;
    bool is_through_slot = copy_end[-SLOT_SIZE] == INDIRECT &&
                           copy_end[-SLOT_SIZE + 1] == CALL_SLOT &&
                           read_safely(target, &target, sizeof target);
    return is_through_slot && is_counting_stub(target) ? SLOT_SIZE : 0;
}

// Where that instruction begins, or 0.
static inline uintptr_t instruction_calling_stub(uintptr_t pc) {
    uint8_t code[sizeof(uint64_t)];
    if (!read_safely(pc - sizeof code, code, sizeof code)) return 0;
    size_t size = instruction_size_of_stub_call(pc, code + sizeof code);
    return size ? pc - size : 0;
}

static inline void instruction_store(struct code_change change) {
    STORE(*(uint8_t *)change.address, (uint8_t)change.value);
}

#endif
