// What the two kinds of shortcut share in how they are made: each is a copy of a pattern, with
// constants filled in.
#ifndef CALLPROF_SHORTCUT_PATTERNS_H
#define CALLPROF_SHORTCUT_PATTERNS_H

#include <stddef.h>
#include <string.h>

#include "preload/counting/spare_registers.h"
#include "preload/shared/shortcut_layout.h"
#include "preload/system/kernel.h"

_Static_assert(offsetof(struct shortcut, on_miss) == 96 &&
                   offsetof(struct shortcut, pushes) == 116 && SHORTCUT_SIZE == 128,
               "the patterns have these offsets");

// A shortcut needs rax, and a register that points to its slot. Where gcc's hooks after inlining
// run, any register may be live, so it saves those that the function does not overwrite at once.
// This expands the assembler's macro `pattern` for each choice.
#define PATTERN_FOR_EACH_CHOICE_OF_REGISTERS(pattern) \
    ".irp saves_rax, 0, 1\n"                          \
    "    " pattern                                    \
    " rcx, ecx, \\saves_rax, 0\n"                     \
    "    " pattern                                    \
    " rdx, edx, \\saves_rax, 0\n"                     \
    "    " pattern                                    \
    " r8, r8d, \\saves_rax, 0\n"                      \
    "    " pattern                                    \
    " r9, r9d, \\saves_rax, 0\n"                      \
    "    " pattern                                    \
    " r10, r10d, \\saves_rax, 0\n"                    \
    "    " pattern                                    \
    " r11, r11d, \\saves_rax, 0\n"                    \
    "    " pattern                                    \
    " rcx, ecx, \\saves_rax, 1\n"                     \
    ".endr\n"

enum { CHOICES_OF_SLOT_REGISTER = 7, CHOICES_OF_REGISTERS = 2 * CHOICES_OF_SLOT_REGISTER };

// Which of those patterns suits the code at `pc`.
static inline size_t pattern_choose_registers(uintptr_t pc) {
    enum { RAX = 1, CODE_TO_READ = 64 };
    static const uint8_t unsaved[CHOICES_OF_SLOT_REGISTER - 1] = {1, 2, 8, 9, 10, 11};
    bool can_read = kernel_can_read(pc + CODE_TO_READ - sizeof(uint64_t));
    register_set spare = can_read ? spare_registers_at((const uint8_t *)pc, CODE_TO_READ) : 0;
    size_t choice = 0;
    while (choice < sizeof unsaved && !(spare >> unsaved[choice] & 1)) choice++;
    return choice + (spare & RAX ? 0 : CHOICES_OF_SLOT_REGISTER);
}

static inline void end_with(uint8_t *instruction_end, uint64_t constant, size_t size) {
    memcpy(instruction_end - size, &constant, size);
}

#endif
