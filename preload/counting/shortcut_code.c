// Makes a site's shortcut from a pattern.
#include "preload/counting/shortcut_code.h"

#include "preload/counting/counting.h"
#include "preload/counting/shortcut_patterns.h"
#include "preload/system/hook_symbols.h"
#include "preload/unwind/fentry_site.h"

#if HAS_SHORTCUTS

struct pattern {
    struct shortcut shortcut;
    // The offsets at which the instructions end that need these constants.
    uint8_t factor, epoch, mask, slots, site;
};

// This is the search that hot_slots_add describes. Every instruction shows in the slowdown of a
// program of tiny calls, and so does a way through that is longer than one cache line.
//
// Hooks that have an argument must match that too, since two inlined functions can share a site.
__asm__(
    ".macro pattern slot, low_half, saves_rax=0, saves_slot=0, chain=0, has_arguments=0\n"
    "0:  .if \\saves_rax; push %rax; .endif\n"
    "    .if \\saves_slot; push %\\slot; .endif\n"
    "    .if \\has_arguments\n"
    "    imul $0x7fffffff, %rsi, %\\slot\n"
    "    .else\n"
    "    imul $0x7fffffff, 8 * (\\saves_rax + \\saves_slot + \\chain)(%rsp), %\\slot\n"
    "    .endif\n"
    ".Lfactor\\@:\n"
    "    movabs 0, %rax\n"
    ".Lepoch\\@:\n"
    "    add %\\slot, %rax\n"
    "    and %fs:0, %\\low_half\n"
    ".Lmask\\@:\n"
    "    add %fs:0, %\\slot\n"
    ".Lslots\\@:\n"
    "1:  cmp %rax, 8(%\\slot)\n"
    "    jne 3f\n"
    "    .if \\has_arguments; cmp %edi, 24(%\\slot); jne 3f; .endif\n"
    "    incq 16(%\\slot)\n"
    "2:  .if \\saves_slot; pop %\\slot; .endif\n"
    "    .if \\saves_rax; pop %rax; .endif\n"
    "    .byte 0xe9, 0, 0, 0, 0\n"  // jmp
    ".Lsite\\@:\n"
    "3:  cmpq $0, (%\\slot)\n"
    "    lea 32(%\\slot), %\\slot\n"
    "    jne 1b\n"
    "    call *4f(%rip)\n"
    "    jmp 2b\n"
    "    .org 0b + 96, 0xcc\n"
    "4:  .org 0b + 116\n"
    "    .byte \\saves_rax + \\saves_slot, 0, 2b - 0b, 2b - 0b\n"
    "    .org 0b + 128\n"
    "    .byte .Lfactor\\@ - 0b, .Lepoch\\@ - 0b, .Lmask\\@ - 0b, .Lslots\\@ - 0b, .Lsite\\@ - 0b\n"
    "    .balign 8\n"
    ".endm\n"
    ".pushsection .rodata\n"
    ".balign 8\n"
    "with_arguments: pattern rcx, ecx, has_arguments=1\n"
    "after_pushed_chain: pattern rcx, ecx, 1, 1, chain=1\n"
    "after_inlining:\n" PATTERN_FOR_EACH_CHOICE_OF_REGISTERS("pattern") ".popsection");

extern const struct pattern with_arguments __attribute__((visibility("hidden"))),
    after_pushed_chain __attribute__((visibility("hidden"))),
    after_inlining[CHOICES_OF_REGISTERS] __attribute__((visibility("hidden")));

static void count_missed(uintptr_t function, uintptr_t return_address, uintptr_t in_shortcut) {
    const struct shortcut *shortcut = (const struct shortcut *)shortcut_start(in_shortcut);
    struct hook_call call = {
        .function = function, .return_address = return_address, .pc = shortcut->site};
    counting_enter_without_slot(&call, shortcut->factor);
}

static void on_miss_with_arguments(uintptr_t function, uintptr_t return_address) {
    count_missed(function, return_address, (uintptr_t)__builtin_return_address(0));
}

PRESERVES_REGISTERS __attribute__((force_align_arg_pointer)) static void on_miss_after_inlining(
    void) {
    const uintptr_t *sp = __builtin_dwarf_cfa();
    const struct shortcut *shortcut = (const struct shortcut *)shortcut_start(sp[-1]);
    unsigned pushed_words = shortcut->pushes + fentry_site_pushes_chain(shortcut->site);
    count_missed(FENTRY_FUNCTION, sp[pushed_words], sp[-1]);
}

// Odd, with its bits well mixed, and never the same twice.
static uint32_t new_factor(void) {
    static uint32_t latest = 1;
    latest = latest * UINT32_C(0x9e3779b5) & INT32_MAX;
    return latest;
}

static const struct pattern *pattern_for(const struct site *site) {
    if (site->hook_argument != FENTRY_FUNCTION) return &with_arguments;
    if (fentry_site_pushes_chain(site->pc)) return &after_pushed_chain;
    return &after_inlining[pattern_choose_registers(site->pc)];
}

void shortcut_code_write(struct shortcut *shortcut, uintptr_t address, const struct site *site) {
    const struct pattern *pattern = pattern_for(site);
    *shortcut = pattern->shortcut;
    shortcut->on_miss = pattern == &with_arguments ? (uintptr_t)on_miss_with_arguments
                                                   : (uintptr_t)on_miss_after_inlining;
    shortcut->site = site->pc;
    shortcut->factor = new_factor();
    shortcut->mark = SHORTCUT_MARK;

    uint8_t *code = shortcut->code;
    uintptr_t table = hot_slots_offset_in_thread();
    end_with(code + pattern->factor, shortcut->factor, sizeof(uint32_t));
    end_with(code + pattern->epoch, (uintptr_t)&control.counting_epoch, sizeof(uint64_t));
    end_with(code + pattern->mask, table + offsetof(struct hot_slots, mask), sizeof(uint32_t));
    end_with(code + pattern->slots, table + offsetof(struct hot_slots, slots), sizeof(uint32_t));
    end_with(code + pattern->site, site->pc - (address + pattern->site), sizeof(uint32_t));
}

#endif
