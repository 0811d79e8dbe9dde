// What is particular to AArch64. Include processor.h, not this; the x86-64 header has the
// contracts.
#ifndef CALLPROF_PROCESSOR_AARCH64_H
#define CALLPROF_PROCESSOR_AARCH64_H

#define LIBC_FIRST_VERSION "GLIBC_2.17"
#define LIBC_ATFORK_VERSION "GLIBC_2.17"
#define COUNTER_CLOCK_SOURCE "arch_sys_counter"

enum { DWARF_FP = 29, DWARF_SP = 31 };
enum { HAS_RETURN_SLOT = false };

#define HAS_FENTRY_HOOKS 0
#define HAS_SHORTCUTS 0
#define PRESERVES_REGISTERS

// `hint 34` is the landing pad that branch target identification asks for.
#define ASSEMBLY_FUNCTION(name, code)                                                              \
    __asm__(".pushsection .text\n.balign 16\n.globl " #name "\n.type " #name ", %function\n" #name \
            ":\n.cfi_startproc\nhint 34\n" code                                                    \
            ".cfi_endproc\n"                                                                       \
            ".size " #name ", . - " #name "\n.popsection")

#define DEFINE_FORWARDER(name, before)                                     \
    ASSEMBLY_FUNCTION(name,                                                \
                      "stp x29, x30, [sp, -80]!\n.cfi_def_cfa_offset 80\n" \
                      ".cfi_offset 29, -80\n.cfi_offset 30, -72\n"         \
                      "stp x0, x1, [sp, 16]\nstp x2, x3, [sp, 32]\n"       \
                      "stp x4, x5, [sp, 48]\nstp x6, x7, [sp, 64]\n"       \
                      "bl " #before                                        \
                      "\nmov x16, x0\n"                                    \
                      "ldp x0, x1, [sp, 16]\nldp x2, x3, [sp, 32]\n"       \
                      "ldp x4, x5, [sp, 48]\nldp x6, x7, [sp, 64]\n"       \
                      "ldp x29, x30, [sp], 80\n.cfi_def_cfa_offset 0\n"    \
                      ".cfi_restore 29\n.cfi_restore 30\nbr x16\n")

static ALWAYS_INLINE uint64_t processor_counter(void) {
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

static ALWAYS_INLINE bool processor_commit(uint64_t *word, uint64_t expected, uint64_t value) {
    SIGNAL_FENCE();
    bool same = __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED);
    SIGNAL_FENCE();
    return same;
}

// Taking a signal clears the exclusive monitor, so the store then fails and the pair is read again.
static ALWAYS_INLINE bool processor_commit_pair(struct word_pair *pair, struct word_pair expected,
                                                struct word_pair value) {
    struct word_pair found;
    uint32_t failed;
    __asm__ volatile(
        "1: ldxp %0, %1, %3\n"
        "cmp %0, %4\nccmp %1, %5, 0, eq\nb.ne 2f\n"
        "stxp %w2, %6, %7, %3\ncbnz %w2, 1b\n"
        "2:"
        : "=&r"(found.first), "=&r"(found.second), "=&r"(failed), "+Q"(*pair)
        : "r"(expected.first), "r"(expected.second), "r"(value.first), "r"(value.second)
        : "cc", "memory");
    return found.first == expected.first && found.second == expected.second;
}

static ALWAYS_INLINE void processor_add(uint64_t *word, uint64_t amount) {
    __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
}

static inline long processor_system_call(long number, long a, long b, long c, long d, long e,
                                         long f) {
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

#endif
