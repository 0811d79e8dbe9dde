// gcc's hooks after inlining, under --fast. They may change no register but the flags, and a
// compiler would save twice as many as the assembly here does.
#include "preload/counting/counting.h"
#include "preload/system/hook_symbols.h"
#include "preload/unwind/fentry_site.h"

#if HAS_FENTRY_HOOKS

_Static_assert(offsetof(struct hash_table, mask) == 0 && offsetof(struct hash_table, slots) == 8 &&
                   offsetof(struct counter, stamp) == 8 && offsetof(struct counter, calls) == 16 &&
                   offsetof(struct control, epoch) == 16 &&
                   offsetof(struct control, counting_off) == 24,
               "the assembly below has these offsets");

__attribute__((used)) static const uint64_t hash_multiplier = HASH_MULTIPLIER;

#define BEGIN(name)                                                                       \
    ".globl " #name "\n.hidden " #name "\n.type " #name ", @function\n.balign 64\n" #name \
    ":\n.cfi_startproc\nendbr64\n"
#define END(name) ".cfi_endproc\n.size " #name ", . - " #name "\n"
#define PUSH(name) "push %" #name "\n.cfi_adjust_cfa_offset 8\n"
#define POP(name) "pop %" #name "\n.cfi_adjust_cfa_offset -8\n"

// clang-format off
__asm__(
    ".pushsection .text\n"
    // counter_try, for the first slot only. Above the two saved registers lie the hook's return
    // address and the function's.
    BEGIN(fentry_count)
    PUSH(rax)
    PUSH(rcx)
    "mov own_counters@gottpoff(%rip), %rcx\n"
    "mov %fs:(%rcx), %rcx\n"
    "mov 16(%rsp), %rax\n"
    "add 24(%rsp), %rax\n"
    "imul hash_multiplier(%rip), %rax\n"
    "shr $32, %rax\n"
    "and (%rcx), %eax\n"
    "mov 8(%rcx,%rax,8), %rax\n"
    "test %rax, %rax\n"
    "jz 1f\n"
    "mov 16(%rsp), %rcx\n"
    "cmp %rcx, (%rax)\n"
    "jne 1f\n"
    "mov 24(%rsp), %rcx\n"
    "add control+16(%rip), %rcx\n"
    "add control+24(%rip), %rcx\n"
    "cmp %rcx, 8(%rax)\n"
    "jne 1f\n"
    "mov 16(%rax), %rax\n"
    "incq (%rax)\n"
    ".cfi_remember_state\n"
    POP(rcx)
    POP(rax)
    "ret\n"
    ".cfi_restore_state\n"
    "1:\n"
    POP(rcx)
    POP(rax)
    "jmp fentry_count_further\n"
    END(fentry_count)

    // counting_leave.
    BEGIN(fentry_skip_exit)
    PUSH(rax)
    "mov exits_until_patch@gottpoff(%rip), %rax\n"
    "decl %fs:(%rax)\n"
    POP(rax)
    "js fentry_patch_exit\n"
    "ret\n"
    END(fentry_skip_exit)
    ".popsection");
// clang-format on

PRESERVES_REGISTERS __attribute__((force_align_arg_pointer)) static NEVER_INLINE void count_slowly(
    const uintptr_t *sp) {
    uintptr_t pc = sp[-1];
    counting_enter(FENTRY_FUNCTION, sp[fentry_site_pushes_chain(pc)], pc);
}

// A counter that is not in its first slot is too common to pay for saving every register.
PRESERVES_REGISTERS __attribute__((used)) static void fentry_count_further(void) {
    const uintptr_t *sp = __builtin_dwarf_cfa();
    struct hook_call call = {.function = FENTRY_FUNCTION, .return_address = *sp, .pc = sp[-1]};
    if (UNLIKELY(!counter_try(&call))) count_slowly(sp);
}

PRESERVES_REGISTERS __attribute__((used, force_align_arg_pointer)) static void fentry_patch_exit(
    void) {
    counting_patch_exit(FENTRY_FUNCTION, 0, (uintptr_t)__builtin_return_address(0));
}

#endif
