// Calls functions that each overwrite other registers, while all the rest hold values that the
// caller still needs. It is for x86-64, and gcc's hooks after inlining.
#include <dlfcn.h>
#include <execinfo.h>
#include <string.h>

#include "tests/programs/scenarios/scenario.h"
#include "tests/programs/scenarios/stepping.h"

enum { MANY = 30000, REGISTERS = 9, OWN_VALUE = 7, FIRST_VALUE = 100, CALL = 0xe8 };

// The table ends with a null pointer.
extern const struct function {
    void (*call)(void);
    char name[16], sets[16];
    long saved;  // how many registers its shortcut has to save
    void (*call_directly)(void);
} functions[];

__asm__(
    ".macro function name, saved, registers:vararg\n"
    "0:  .quad \\name\n"
    "    .asciz \"\\name\"; .org 0b + 24\n"
    "    .asciz \"\\registers\"; .org 0b + 40\n"
    "    .quad \\saved, to_\\name\n"
    "    .pushsection .text; .balign 16; .type \\name, @function\n"
    "\\name:\n"
    "    .cfi_startproc\n"
    "    call __callprof_enter\n"
    "    .irp register, \\registers; lea 7, %\\register; .endr\n"
    "    ret\n"
    "    .cfi_endproc; .size \\name, . - \\name\n"
    "    .type to_\\name, @function\n"
    "to_\\name:\n"
    "    .cfi_startproc; call \\name; ret; .cfi_endproc\n"
    "    .size to_\\name, . - to_\\name; .popsection\n"
    ".endm\n"
    ".pushsection .data; .balign 8\n"
    "functions:\n"
    "function sets_rsi, 2, rsi\n"
    "function sets_rax, 1, rax\n"
    "function sets_rcx, 1, rcx\n"
    "function sets_rdx, 1, rdx\n"
    "function sets_r8, 1, r8\n"
    "function sets_r9, 1, r9\n"
    "function sets_r10, 1, r10\n"
    "function sets_r11, 1, r11\n"
    "function sets_rax_rcx, 0, rax, rcx\n"
    "function sets_rax_rdx, 0, rax, rdx\n"
    "function sets_rax_r8, 0, rax, r8\n"
    "function sets_rax_r9, 0, rax, r9\n"
    "function sets_rax_r10, 0, rax, r10\n"
    "function sets_rax_r11, 0, rax, r11\n"
    ".quad 0; .popsection");

#define REGISTER_NAMES "rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11"

// Gives the registers FIRST_VALUE and so on, calls `function`, and stores what they then hold.
void call_with_values(void (*function)(void), long values[REGISTERS]);
__asm__(
    ".pushsection .text\n.type call_with_values, @function\ncall_with_values:\n.cfi_startproc\n"
    "push %rbx; .cfi_adjust_cfa_offset 8; .cfi_rel_offset %rbx, 0\n"
    "push %rdi; .cfi_adjust_cfa_offset 8\n"
    "mov %rsi, %rbx\n"
    ".set .Lvalue, 100\n"
    ".irp register, " REGISTER_NAMES
    "\n"
    "    mov $.Lvalue, %\\register; .set .Lvalue, .Lvalue + 1\n"
    ".endr\n"
    "call *(%rsp)\n"
    ".irp register, " REGISTER_NAMES
    "\n"
    "    mov %\\register, (%rbx); add $8, %rbx\n"
    ".endr\n"
    "pop %rdi; .cfi_adjust_cfa_offset -8\n"
    "pop %rbx; .cfi_adjust_cfa_offset -8; .cfi_restore %rbx\n"
    "ret\n.cfi_endproc\n.size call_with_values, . - call_with_values\n.popsection");

static const struct function *current;
static bool is_direct;
static void *outermost_address;
static volatile long steps_in_shortcut, pushes;

NO_HOOKS static void call_and_compare(void) {
    static const char *const names[REGISTERS] = {"rax", "rcx", "rdx", "rsi", "rdi",
                                                 "r8",  "r9",  "r10", "r11"};
    long values[REGISTERS];
    call_with_values(is_direct ? current->call_directly : current->call, values);
    set_stepping(false);
    for (int i = 0; i < REGISTERS; i++)
        REQUIRE(values[i] == (strstr(current->sets, names[i]) ? OWN_VALUE : FIRST_VALUE + i));
}

NO_HOOKS static void unwind_from_shortcut(int number, siginfo_t *details, void *context) {
    enum { ITS_CALLER = 3, HOOK_CALL_SIZE = 5, PUSH = 0x50 };
    (void)number, (void)details;
    const unsigned char *next = (void *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    if (dladdr(next, &(Dl_info){0})) return;
    steps_in_shortcut++;
    pushes += (*next & ~7) == PUSH;
    void *addresses[64];
    REQUIRE(addresses[backtrace(addresses, 64) - 1] == outermost_address);
    REQUIRE(addresses[ITS_CALLER] == (char *)current->call + HOOK_CALL_SIZE);
}

NO_HOOKS static void try_each_function(void) {
    void *addresses[64];
    outermost_address = addresses[backtrace(addresses, 64) - 1];
    struct sigaction action = {.sa_sigaction = unwind_from_shortcut, .sa_flags = SA_SIGINFO};
    sigaction(SIGTRAP, &action, NULL);
    for (current = functions; current->call; current++) {
        for (int i = 0; i < MANY; i++) call_and_compare();
        steps_in_shortcut = pushes = 0;
        call_lower(call_and_compare, 1, true);
        REQUIRE(steps_in_shortcut > 0 && pushes == current->saved);
        REQUIRE((*(const unsigned char *)current->call == CALL) == is_direct);
        expect("%s%s>%s=%d", is_direct ? "to_" : "call_with_values", is_direct ? current->name : "",
               current->name, MANY + 1);
    }
}

SCENARIO(through_a_pointer) {
    try_each_function();
}

SCENARIO(directly) {
    is_direct = true;
    try_each_function();
}
