// What is particular to x86-64. Include processor.h, not this.
#ifndef CALLPROF_PROCESSOR_X86_64_H
#define CALLPROF_PROCESSOR_X86_64_H

#define LIBC_FIRST_VERSION "GLIBC_2.2.5"
#define LIBC_ATFORK_VERSION "GLIBC_2.3.2"
#define COUNTER_CLOCK_SOURCE "tsc"

enum { DWARF_FP = 6, DWARF_SP = 7 };
// A call leaves its return address just below the callee's frame address.
enum { HAS_RETURN_SLOT = true };

#define HAS_FENTRY_HOOKS 1
#define HAS_SHORTCUTS 1
// Only in a file that is compiled with -mgeneral-regs-only.
#ifdef __clang__
// Before a tail call, clang would restore the registers over that call's arguments.
#define PRESERVES_REGISTERS __attribute__((no_caller_saved_registers, disable_tail_calls))
#else
#define PRESERVES_REGISTERS __attribute__((no_caller_saved_registers))
#endif

// Defines a function that calls `before` with its first argument, and then jumps to the function
// that this returns with all its arguments intact, however many there are.
#define DEFINE_FORWARDER(name, before)                                                 \
    __asm__(".pushsection .text\n.globl " #name "\n.type " #name ", @function\n" #name \
            ":\n"                                                                      \
            ".cfi_startproc\nendbr64\n"                                                \
            ".irp r, rdi, rsi, rdx, rcx, r8, r9, rax\n"                                \
            "push %\\r\n.cfi_adjust_cfa_offset 8\n.endr\n"                             \
            "call " #before                                                            \
            "\nmov %rax, %r11\n"                                                       \
            ".irp r, rax, r9, r8, rcx, rdx, rsi, rdi\n"                                \
            "pop %\\r\n.cfi_adjust_cfa_offset -8\n.endr\n"                             \
            "jmp *%r11\n.cfi_endproc\n.size " #name ", . - " #name "\n.popsection")

static ALWAYS_INLINE uint64_t processor_counter(void) {
    uint64_t low;
    uint64_t high;
    __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
    return high << 32 | low;
}

// The next three are single instructions, so a signal cannot split them. Only the owning thread
// writes these words, which spares them the costly lock prefix.
// NOLINTBEGIN(readability-non-const-parameter): the check does not see what assembly writes
static ALWAYS_INLINE bool processor_commit(uint64_t *word, uint64_t expected, uint64_t value) {
    bool same;
    __asm__ volatile("cmpxchgq %3, %1"
                     : "=@ccz"(same), "+m"(*word), "+a"(expected)
                     : "r"(value)
                     : "memory");
    return same;
}

static ALWAYS_INLINE bool processor_commit_pair(struct word_pair *pair, struct word_pair expected,
                                                struct word_pair value) {
    bool same;
    __asm__ volatile("cmpxchg16b %1"
                     : "=@ccz"(same), "+m"(*pair), "+a"(expected.first), "+d"(expected.second)
                     : "b"(value.first), "c"(value.second)
                     : "memory");
    return same;
}

static ALWAYS_INLINE void processor_add(uint64_t *word, uint64_t amount) {
    __asm__ volatile("addq %1, %0" : "+m"(*word) : "er"(amount) : "cc");
}
// NOLINTEND(readability-non-const-parameter)

static inline long processor_system_call(long number, long a, long b, long c, long d, long e,
                                         long f) {
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

#endif
