// Runs an unwind entry's instructions, following only the frame address and the frame pointer.
#include "preload/unwind/frame_rule.h"

#include "preload/shared/processor.h"
#include "preload/unwind/unwind_entry.h"

// DWARF's DW_CFA_* instructions. The first three hold an operand in their low six bits.
enum {
    CFA_ADVANCE = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
    CFA_OPERAND_MASK = 0x3f,
    CFA_NOP = 0x00,
    CFA_ADVANCE_1 = 0x02,
    CFA_ADVANCE_2 = 0x03,
    CFA_ADVANCE_4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REGISTER = 0x09,
    CFA_REMEMBER_STATE = 0x0a,
    CFA_RESTORE_STATE = 0x0b,
    CFA_DEFINE = 0x0c,
    CFA_DEFINE_REGISTER = 0x0d,
    CFA_DEFINE_OFFSET = 0x0e,
    CFA_DEFINE_EXPRESSION = 0x0f,
    CFA_EXPRESSION = 0x10,
    CFA_OFFSET_EXTENDED_SIGNED = 0x11,
    CFA_NEGATE_RETURN_SIGNING = 0x2d,
    CFA_ARGUMENTS_SIZE = 0x2e,
};
enum { OP_DEREFERENCE = 0x06, OP_REGISTER_PLUS_OFFSET = 0x70 };
enum { REMEMBERED_LIMIT = 4, GUESSED_OFFSET = 8 };

struct row {
    enum frame_base base;
    int32_t offset, saved_fp_offset;
};

struct machine {
    const struct unwind_entry *entry;
    struct byte_cursor code;
    uintptr_t location;
    struct row row, remembered[REMEMBERED_LIMIT];
    unsigned remembered_count;
};

static void define_register(struct machine *machine) {
    uint64_t number = cursor_read_uleb(&machine->code);
    machine->row.base = number == DWARF_SP   ? FRAME_FROM_SP
                        : number == DWARF_FP ? FRAME_FROM_FP
                                             : FRAME_GUESSED;
}

static struct byte_cursor read_expression(struct byte_cursor *code) {
    uint64_t size = cursor_read_uleb(code);
    code->next += size;
    return (struct byte_cursor){code->next - size, code->next};
}

static void define_expression(struct machine *machine) {
    struct byte_cursor expression = read_expression(&machine->code);
    machine->row.base = FRAME_GUESSED;
    if (*expression.next++ != OP_REGISTER_PLUS_OFFSET + DWARF_FP) return;
    machine->row.offset = (int32_t)cursor_read_sleb(&expression);
    if (expression.next + 1 == expression.end && *expression.next == OP_DEREFERENCE) {
        machine->row.base = FRAME_STORED_AT_FP;
    }
}

static void save_register(struct machine *machine, uint64_t number, int64_t factored_offset) {
    if (number != DWARF_FP) return;
    machine->row.saved_fp_offset = (int32_t)(factored_offset * machine->entry->data_factor);
}

// For the instructions that say where a register other than the frame address is kept.
static bool step_register(struct machine *machine, uint8_t opcode) {
    struct byte_cursor *code = &machine->code;
    uint64_t number = cursor_read_uleb(code);
    int64_t offset = 0;
    switch (opcode) {
    case CFA_OFFSET_EXTENDED:
        offset = (int64_t)cursor_read_uleb(code);
        break;
    case CFA_OFFSET_EXTENDED_SIGNED:
        offset = cursor_read_sleb(code);
        break;
    case CFA_REGISTER:
        cursor_read_uleb(code);
        break;
    case CFA_EXPRESSION:
        read_expression(code);
        break;
    case CFA_RESTORE_EXTENDED:
    case CFA_UNDEFINED:
    case CFA_SAME_VALUE:
        break;
    default:
        return false;
    }
    save_register(machine, number, offset);
    return true;
}

static bool step_extended(struct machine *machine, uint8_t opcode) {
    struct byte_cursor *code = &machine->code;
    switch (opcode) {
    case CFA_NOP:
    case CFA_NEGATE_RETURN_SIGNING:
        return true;
    case CFA_ADVANCE_1:
    case CFA_ADVANCE_2:
    case CFA_ADVANCE_4:
        machine->location +=
            cursor_read_fixed(code, 1U << (opcode - CFA_ADVANCE_1)) * machine->entry->code_factor;
        return true;
    case CFA_REMEMBER_STATE:
        if (machine->remembered_count == REMEMBERED_LIMIT) return false;
        machine->remembered[machine->remembered_count++] = machine->row;
        return true;
    case CFA_RESTORE_STATE:
        if (machine->remembered_count == 0) return false;
        machine->row = machine->remembered[--machine->remembered_count];
        return true;
    case CFA_DEFINE:
        define_register(machine);
        machine->row.offset = (int32_t)cursor_read_uleb(code);
        return true;
    case CFA_DEFINE_REGISTER:
        define_register(machine);
        return true;
    case CFA_DEFINE_OFFSET:
        machine->row.offset = (int32_t)cursor_read_uleb(code);
        return true;
    case CFA_DEFINE_EXPRESSION:
        define_expression(machine);
        return true;
    case CFA_ARGUMENTS_SIZE:
        cursor_read_uleb(code);
        return true;
    default:
        return step_register(machine, opcode);
    }
}

// False on an instruction that it does not know.
static bool run_up_to(struct machine *machine, struct byte_cursor code, uintptr_t pc) {
    machine->code = code;
    while (machine->code.next < machine->code.end && machine->location < pc) {
        uint8_t opcode = *machine->code.next++;
        uint8_t operand = opcode & CFA_OPERAND_MASK;
        switch (opcode - operand) {
        case CFA_ADVANCE:
            machine->location += operand * machine->entry->code_factor;
            break;
        case CFA_OFFSET:
            save_register(machine, operand, (int64_t)cursor_read_uleb(&machine->code));
            break;
        case CFA_RESTORE:
            save_register(machine, operand, 0);
            break;
        default:
            if (!step_extended(machine, opcode)) return false;
        }
    }
    return true;
}

struct frame_rule frame_rule_at(const void *unwind_table, uintptr_t pc) {
    struct frame_rule rule = {.base = FRAME_GUESSED, .offset = GUESSED_OFFSET};
    struct unwind_entry entry;
    if (!unwind_entry_find(unwind_table, pc - 1, &entry)) return rule;
    rule.start = entry.start;
    rule.end = entry.end;

    struct machine machine = {.entry = &entry, .location = entry.start, .row.base = FRAME_GUESSED};
    if (run_up_to(&machine, entry.shared_instructions, pc) &&
        run_up_to(&machine, entry.own_instructions, pc) && machine.row.base != FRAME_GUESSED) {
        rule.base = machine.row.base;
        rule.offset = machine.row.offset;
        rule.saved_fp_offset = machine.row.saved_fp_offset;
    }
    return rule;
}
