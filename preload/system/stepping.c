// Reads x86-64's trap flag.
#include "preload/system/stepping.h"

#ifdef __x86_64__

// The compilers' built-in function leaves the unwind table wrong for an instruction.
__asm__(
    ".pushsection .text\n.globl thread_is_being_stepped\n.hidden thread_is_being_stepped\n"
    ".type thread_is_being_stepped, @function\nthread_is_being_stepped:\n.cfi_startproc\n"
    "pushf\n.cfi_adjust_cfa_offset 8\npop %rax\n.cfi_adjust_cfa_offset -8\n"
    "shr $8, %eax\nand $1, %eax\nret\n"
    ".cfi_endproc\n.size thread_is_being_stepped, . - thread_is_being_stepped\n.popsection");

#else

bool thread_is_being_stepped(void) {
    return false;
}

#endif
