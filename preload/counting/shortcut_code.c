// Makes a shortcut from a pattern, by filling in the constants that end some of its instructions.
#include "preload/counting/shortcut_code.h"

#include <string.h>

#include "preload/counting/counting.h"
#include "preload/system/hook_symbols.h"
#include "preload/unwind/fentry_site.h"

#if HAS_SHORTCUTS

struct pattern {
    struct shortcut shortcut;
    // The offsets at which the instructions end that need these constants.
    uint8_t factor, epoch, mask, slots, site;
};

_Static_assert(offsetof(struct shortcut, on_miss) == 96 &&
                   offsetof(struct shortcut, first_pop) == 116 && SHORTCUT_SIZE == 128,
               "the patterns have these offsets");

// This is the search that hot_slots_add describes. Every instruction shows in the slowdown of a
// program of tiny calls, and so does a way through that is longer than one cache line.
// Where gcc's hooks after inlining run, any register may be live. The others have an argument that
// must match too, since two inlined functions can share a site.
__asm__(
    ".macro pattern name, is_after_inlining, return_address\n"
    "\\name:\n"
    "    .if \\is_after_inlining; push %rax; push %rcx; .endif\n"
    "    imul $0x7fffffff, \\return_address, %rcx\n"
    ".L\\name\\()_factor:\n"
    "    movabs 0, %rax\n"
    ".L\\name\\()_epoch:\n"
    "    add %rcx, %rax\n"
    "    and %fs:0, %ecx\n"
    ".L\\name\\()_mask:\n"
    "    add %fs:0, %rcx\n"
    ".L\\name\\()_slots:\n"
    "1:  cmp %rax, 8(%rcx)\n"
    "    jne 3f\n"
    "    .if !\\is_after_inlining; cmp %edi, 24(%rcx); jne 3f; .endif\n"
    "    incq 16(%rcx)\n"
    "2:  .if \\is_after_inlining; pop %rcx; pop %rax; .endif\n"
    "    .byte 0xe9, 0, 0, 0, 0\n"  // jmp
    ".L\\name\\()_site:\n"
    "3:  cmpq $0, (%rcx)\n"
    "    lea 32(%rcx), %rcx\n"
    "    jne 1b\n"
    "    call *4f(%rip)\n"
    "    jmp 2b\n"
    "    .org \\name + 96, 0xcc\n"
    "4:  .org \\name + 116\n"
    "    .if \\is_after_inlining; .long 2b - \\name; .endif\n"
    "    .org \\name + 128\n"
    "    .irp constant, factor, epoch, mask, slots, site\n"
    "    .byte .L\\name\\()_\\constant - \\name\n"
    "    .endr\n"
    "    .balign 8\n"
    ".endm\n"
    ".pushsection .rodata\n"
    ".balign 8\n"
    "pattern with_arguments, 0, %rsi\n"
    "pattern after_inlining, 1, 16(%rsp)\n"
    "pattern after_pushed_chain, 1, 24(%rsp)\n"
    ".popsection");

extern const struct pattern with_arguments __attribute__((visibility("hidden"))),
    after_inlining __attribute__((visibility("hidden"))),
    after_pushed_chain __attribute__((visibility("hidden")));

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
    enum { PUSHED_WORDS = 2 };
    const uintptr_t *sp = __builtin_dwarf_cfa();
    uintptr_t site = ((const struct shortcut *)shortcut_start(sp[-1]))->site;
    count_missed(FENTRY_FUNCTION, sp[PUSHED_WORDS + fentry_site_pushes_chain(site)], sp[-1]);
}

// Odd, with its bits well mixed, and never the same twice.
static uint32_t new_factor(void) {
    static uint32_t latest = 1;
    latest = latest * UINT32_C(0x9e3779b5) & INT32_MAX;
    return latest;
}

static const struct pattern *pattern_for(const struct site *site) {
    if (site->hook_argument != FENTRY_FUNCTION) return &with_arguments;
    return fentry_site_pushes_chain(site->pc) ? &after_pushed_chain : &after_inlining;
}

static void end_with(uint8_t *instruction_end, uint64_t constant, size_t size) {
    memcpy(instruction_end - size, &constant, size);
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
