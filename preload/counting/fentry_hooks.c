// gcc's hooks after inlining, under --fast. They may change no register but the flags, and a
// compiler would save twice as many as the assembly here does.
#include "preload/counting/counting.h"
#include "preload/system/hook_symbols.h"
#include "preload/unwind/fentry_site.h"

#if HAS_FENTRY_HOOKS

_Static_assert(offsetof(struct hot_slots, mask) == 8 && sizeof(struct record_hot_slot) == 32 &&
                   offsetof(struct record_hot_slot, stamp) == 8 &&
                   offsetof(struct record_hot_slot, calls) == 16 &&
                   offsetof(struct control, epoch) == 16 &&
                   offsetof(struct control, counting_off) == 24,
               "the assembly below has these offsets");

#define BEGIN(name)                                                                       \
    ".globl " #name "\n.hidden " #name "\n.type " #name ", @function\n.balign 64\n" #name \
    ":\n.cfi_startproc\nendbr64\n"
#define END(name) ".cfi_endproc\n.size " #name ", . - " #name "\n"
#define PUSH(name) "push %" #name "\n.cfi_adjust_cfa_offset 8\n"
#define POP(name) "pop %" #name "\n.cfi_adjust_cfa_offset -8\n"

// clang-format off
__asm__(
    ".pushsection .text\n"
    // hot_slots_count. Above the two saved registers lie the hook's return address and the
    // function's.
    BEGIN(fentry_count)
    PUSH(rax)
    PUSH(rcx)
    "mov hot_slots@gottpoff(%rip), %rcx\n"
    "mov 16(%rsp), %rax\n"
    "add 24(%rsp), %rax\n"
    "shl $5, %eax\n"
    "and %fs:8(%rcx), %eax\n"
    "add %fs:(%rcx), %rax\n"
    "1: mov 16(%rsp), %rcx\n"
    "cmp %rcx, (%rax)\n"
    "jne 2f\n"
    "mov 24(%rsp), %rcx\n"
    "add control+16(%rip), %rcx\n"
    "add control+24(%rip), %rcx\n"
    "cmp %rcx, 8(%rax)\n"
    "jne 2f\n"
    "incq 16(%rax)\n"
    POP(rcx)
    POP(rax)
    "ret\n"
    // Not .cfi_restore_state, after which clang's assembler miscounts the pops.
    ".cfi_def_cfa_offset 24\n"
    "2: cmpq $0, (%rax)\n"
    "lea 32(%rax), %rax\n"
    "jne 1b\n"
    POP(rcx)
    POP(rax)
    "jmp fentry_count_otherwise\n"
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

PRESERVES_REGISTERS __attribute__((used, force_align_arg_pointer)) static void
fentry_count_otherwise(void) {
    const uintptr_t *sp = __builtin_dwarf_cfa();
    uintptr_t pc = sp[-1];
    counting_enter(FENTRY_FUNCTION, sp[fentry_site_pushes_chain(pc)], pc);
}

PRESERVES_REGISTERS __attribute__((used, force_align_arg_pointer)) static void fentry_patch_exit(
    void) {
    counting_patch_exit(FENTRY_FUNCTION, 0, (uintptr_t)__builtin_return_address(0));
}

#endif
