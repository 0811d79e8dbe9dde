// Makes a direct shortcut from a pattern.
#include "preload/counting/direct_code.h"

#include "preload/counting/direct_slots.h"
#include "preload/counting/shortcut_patterns.h"

#if HAS_SHORTCUTS

struct pattern {
    struct shortcut shortcut;
    // The offsets at which the instructions end that need these constants.
    uint8_t epoch, table, stamp, calls, site, function;
};

// A check is a comparison, which names an address and then the word that it expects, and a jump.
enum { END_OF_ADDRESS = 6, END_OF_WORD = 10, CHECK_SIZE = 12 };

// The checks come first, since the registers that the function has to spare may be arguments of
// what has replaced it. A call that is not counted here enters the function at its start.
__asm__(
    ".macro direct_pattern slot, low_half, saves_rax, saves_slot\n"
    "0:  .rept .Lchecks; cmpl $0x7fffffff, 0(%rip); jne 4f; .endr\n"
    "1:  .if \\saves_rax; push %rax; .endif\n"
    "    .if \\saves_slot; push %\\slot; .endif\n"
    "    movabs 0, %rax\n"
    ".Lepoch\\@:\n"
    "    mov %fs:0, %\\slot\n"
    ".Ltable\\@:\n"
    "    cmp %rax, 0x7fffffff(%\\slot)\n"
    ".Lstamp\\@:\n"
    "    jne 3f\n"
    "    incq 0x7fffffff(%\\slot)\n"
    ".Lcalls\\@:\n"
    "2:  .if \\saves_slot; pop %\\slot; .endif\n"
    "    .if \\saves_rax; pop %rax; .endif\n"
    "    .byte 0xe9, 0, 0, 0, 0\n"  // jmp
    ".Lsite\\@:\n"
    "3:  .if \\saves_slot; pop %\\slot; .endif\n"
    "    .if \\saves_rax; pop %rax; .endif\n"
    "4:  .byte 0xe9, 0, 0, 0, 0\n"
    ".Lfunction\\@:\n"
    "    .org 0b + 96, 0xcc\n"
    "    .org 0b + 116\n"
    "    .byte \\saves_rax + \\saves_slot, 1b - 0b, 2b - 0b, 3b - 0b\n"
    "    .org 0b + 128\n"
    "    .byte .Lepoch\\@ - 0b, .Ltable\\@ - 0b, .Lstamp\\@ - 0b, .Lcalls\\@ - 0b\n"
    "    .byte .Lsite\\@ - 0b, .Lfunction\\@ - 0b\n"
    "    .balign 8\n"
    ".endm\n"
    ".pushsection .rodata\n"
    ".balign 8\n"
    "direct_patterns:\n"
    ".irp checks, 1, 2\n"
    ".set .Lchecks, \\checks\n" PATTERN_FOR_EACH_CHOICE_OF_REGISTERS(
        "direct_pattern") ".endr\n.popsection");

extern const struct pattern direct_patterns[2][CHOICES_OF_REGISTERS]
    __attribute__((visibility("hidden")));

static size_t checks_for(const struct function_entry *entry) {
    return entry->has_endbr64 ? 2 : 1;
}

void direct_code_expect(struct shortcut *shortcut, const struct function_entry *entry) {
    // It may be left from a library that had other code at this address.
    if (shortcut->first_push != checks_for(entry) * CHECK_SIZE) return;
    for (size_t i = 0; i < checks_for(entry); i++)
        end_with(shortcut->code + i * CHECK_SIZE + END_OF_WORD, entry->words[i], sizeof(uint32_t));
}

void direct_code_write(struct shortcut *shortcut, uintptr_t address,
                       const struct function_entry *entry, uint32_t slot_number) {
    const struct pattern *pattern =
        &direct_patterns[entry->has_endbr64][pattern_choose_registers(entry->site)];
    *shortcut = pattern->shortcut;
    shortcut->function = entry->start;
    shortcut->site = entry->site;
    shortcut->slot_number = slot_number;
    shortcut->mark = SHORTCUT_MARK;

    uint8_t *code = shortcut->code;
    uintptr_t slot = direct_slots_offset_in_table(slot_number);
    for (size_t i = 0; i < checks_for(entry); i++) {
        uintptr_t checked = entry->start + i * sizeof *entry->words;
        end_with(code + i * CHECK_SIZE + END_OF_ADDRESS,
                 checked - (address + i * CHECK_SIZE + END_OF_WORD), sizeof(uint32_t));
    }
    direct_code_expect(shortcut, entry);
    end_with(code + pattern->epoch, (uintptr_t)&control.counting_epoch, sizeof(uint64_t));
    end_with(code + pattern->table, direct_slots_table_in_thread(slot_number), sizeof(uint32_t));
    end_with(code + pattern->stamp, slot + offsetof(struct record_hot_slot, stamp),
             sizeof(uint32_t));
    end_with(code + pattern->calls, slot + offsetof(struct record_hot_slot, calls),
             sizeof(uint32_t));
    end_with(code + pattern->site, entry->site - (address + pattern->site), sizeof(uint32_t));
    end_with(code + pattern->function, entry->start - (address + pattern->function),
             sizeof(uint32_t));
}

#endif
