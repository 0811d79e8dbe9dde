// gcc's hooks after inlining, under --fast. They may change no register but the flags. The stubs in
// preload/gcc/ count the frequent calls themselves.
#include "preload/counting/counting.h"
#include "preload/system/hook_symbols.h"
#include "preload/unwind/fentry_site.h"

#if HAS_FENTRY_HOOKS

__attribute__((force_align_arg_pointer)) void fentry_count(void) {
    const uintptr_t *sp = __builtin_dwarf_cfa();
    uintptr_t pc = sp[-1];
    counting_enter(FENTRY_FUNCTION, sp[fentry_site_pushes_chain(pc)], pc);
}

// This is counting_leave, for which a compiler would save every register.
__asm__(
    ".pushsection .text\n.globl fentry_skip_exit\n.hidden fentry_skip_exit\n"
    ".type fentry_skip_exit, @function\n.balign 64\n"
    "fentry_skip_exit:\n.cfi_startproc\nendbr64\n"
    "push %rax\n.cfi_adjust_cfa_offset 8\n"
    "mov exits_until_patch@gottpoff(%rip), %rax\n"
    "decl %fs:(%rax)\n"
    "pop %rax\n.cfi_adjust_cfa_offset -8\n"
    "js fentry_patch_exit\n"
    "ret\n"
    ".cfi_endproc\n.size fentry_skip_exit, . - fentry_skip_exit\n.popsection");

PRESERVES_REGISTERS __attribute__((used, force_align_arg_pointer)) static void fentry_patch_exit(
    void) {
    counting_patch_exit(FENTRY_FUNCTION, 0, (uintptr_t)__builtin_return_address(0));
}

#endif
