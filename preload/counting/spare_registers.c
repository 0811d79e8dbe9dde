// Decodes the few kinds of instruction that functions mostly begin with.
#include "preload/counting/spare_registers.h"

#include <stdbool.h>

enum {
    LONGEST_INSTRUCTION = 12,  // of those that are decoded here
    REX = 0x40,                // a prefix, whose low bits are the next four
    REX_WIDE = 8,
    REX_REGISTER = 4,
    REX_INDEX = 2,
    REX_BASE = 1,
    TWO_BYTE_OPCODE = 0x0f,
    PUSH = 0x50,           // plus the register
    MOVE_CONSTANT = 0xb8,  // the same
    EXCLUSIVE_OR = 0x31,
    STACK_POINTER = 4,
};

// The byte after these opcodes names a register, and a second operand that may be in memory.
enum effect {
    READS_BOTH,
    SETS_REGISTER,  // from the other operand
    SETS_OTHER,     // from the register
    READS_OTHER,    // the register's field only selects the operation
};

static const struct form {
    uint16_t opcode;
    uint8_t effect, constant_size;
    bool needs_memory;  // because registers of one byte have other numbers
} forms[] = {
    {0x01, READS_BOTH, 0, false},       // add
    {0x03, READS_BOTH, 0, false},       // add
    {0x09, READS_BOTH, 0, false},       // or
    {0x21, READS_BOTH, 0, false},       // and
    {0x29, READS_BOTH, 0, false},       // sub
    {0x2b, READS_BOTH, 0, false},       // sub
    {0x31, READS_BOTH, 0, false},       // xor
    {0x39, READS_BOTH, 0, false},       // cmp
    {0x3b, READS_BOTH, 0, false},       // cmp
    {0x85, READS_BOTH, 0, false},       // test
    {0x63, SETS_REGISTER, 0, false},    // movslq
    {0x8b, SETS_REGISTER, 0, false},    // mov
    {0x8d, SETS_REGISTER, 0, true},     // lea
    {0x0fb6, SETS_REGISTER, 0, true},   // movzb
    {0x0fb7, SETS_REGISTER, 0, false},  // movzw
    {0x89, SETS_OTHER, 0, false},       // mov
    {0x81, READS_OTHER, 4, false},      // arithmetic with a constant
    {0x83, READS_OTHER, 1, false},      // the same
    {0xc1, READS_OTHER, 1, false},      // shifts
};

struct scan {
    const uint8_t *next;
    uint8_t rex;  // of the current instruction, or 0
    register_set read, spare;
};

static register_set named(const struct scan *scan, unsigned field, unsigned rex_bit) {
    return 1U << ((field & 7) + (scan->rex & rex_bit ? 8 : 0));
}

// A write of 32 bits clears the upper half too, and no shorter one is decoded.
static void note(struct scan *scan, register_set read, register_set written) {
    scan->read |= read;
    scan->spare |= written & ~scan->read;
}

// Returns the registers that make up an operand's address, and moves past it.
static register_set take_address(struct scan *scan, unsigned mode, unsigned base) {
    enum { HAS_INDEX_BYTE = 4, NO_BASE = 5 };
    register_set used = 0;
    if (base == HAS_INDEX_BYTE) {
        uint8_t index_byte = *scan->next++;
        used = named(scan, index_byte >> 3, REX_INDEX) & ~(1U << STACK_POINTER);
        base = index_byte & 7;
    }
    bool has_base = mode != 0 || base != NO_BASE;
    scan->next += mode == 1 ? 1 : mode == 2 || !has_base ? 4 : 0;
    return has_base ? used | named(scan, base, REX_BASE) : used;
}

static bool take_operands(struct scan *scan, const struct form *form) {
    enum { IN_REGISTER = 3 };
    uint8_t fields = *scan->next++;
    unsigned mode = fields >> 6;
    if (mode == IN_REGISTER && form->needs_memory) return false;
    register_set first = named(scan, fields >> 3, REX_REGISTER), other = 0;
    if (mode == IN_REGISTER) {
        other = named(scan, fields, REX_BASE);
    } else {
        note(scan, take_address(scan, mode, fields & 7), 0);
    }
    scan->next += form->constant_size;

    if (form->opcode == EXCLUSIVE_OR && first == other) {
        note(scan, 0, first);
    } else if (form->effect == SETS_REGISTER) {
        note(scan, other, first);
    } else if (form->effect == SETS_OTHER) {
        note(scan, first, other);
    } else {
        note(scan, form->effect == READS_BOTH ? first | other : other, 0);
    }
    return true;
}

// False if the instruction is not one that is known.
static bool take_instruction(struct scan *scan) {
    scan->rex = (*scan->next & 0xf0) == REX ? *scan->next++ : 0;
    unsigned opcode = *scan->next++;
    if ((opcode & ~7U) == PUSH) {
        note(scan, named(scan, opcode, REX_BASE) | 1U << STACK_POINTER, 0);
        return true;
    }
    if ((opcode & ~7U) == MOVE_CONSTANT) {
        note(scan, 0, named(scan, opcode, REX_BASE));
        scan->next += scan->rex & REX_WIDE ? 8 : 4;
        return true;
    }
    if (opcode == TWO_BYTE_OPCODE) opcode = opcode << 8 | *scan->next++;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        if (forms[i].opcode == opcode) return take_operands(scan, &forms[i]);
    }
    return false;
}

register_set spare_registers_at(const uint8_t *code, size_t size) {
    struct scan scan = {.next = code};
    while (code + size - scan.next >= LONGEST_INSTRUCTION && take_instruction(&scan)) continue;
    return scan.spare;
}
