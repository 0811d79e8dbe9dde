// Saves and restores the vector registers. Unlike moves, XSAVE also remembers that their upper
// halves were unused, without which the program's SSE code would run slowly afterwards.
#include "preload/system/vectors.h"

#if HAS_FENTRY_HOOKS

#include <cpuid.h>
#include <string.h>

enum {
    // The first 16 registers at every width. The others never hold an argument or a result.
    COMPONENTS = 1 << 1 | 1 << 2 | 1 << 6,
    AREA_ALIGNMENT = 64,
    HEADER_OFFSET = 512,
    HEADER_SIZE = 64,
};

// Remembered, because a hypervisor takes microseconds to answer.
static bool has_xsave(void) {
    static enum { UNKNOWN, ABSENT, PRESENT } xsave;
    if (LOAD(xsave) == UNKNOWN) {
        unsigned eax, ebx, ecx, edx;
        __cpuid(1, eax, ebx, ecx, edx);
        STORE(xsave, ecx & bit_OSXSAVE ? PRESENT : ABSENT);
    }
    return LOAD(xsave) == PRESENT;
}

void *vectors_save(void *room) {
    char *area = (char *)round_up((uintptr_t)room, AREA_ALIGNMENT);
    // XRSTOR faults on a header with stray bits, and XSAVE writes only some.
    memset(area + HEADER_OFFSET, 0, HEADER_SIZE);
    if (has_xsave()) {
        __asm__ volatile("xsave64 (%0)" : : "r"(area), "a"(COMPONENTS), "d"(0) : "memory");
    } else {
        __asm__ volatile("fxsave64 (%0)" : : "r"(area) : "memory");
    }
    return area;
}

void vectors_restore(void *const *saved) {
    if (!*saved) return;
    if (has_xsave()) {
        __asm__ volatile("xrstor64 (%0)" : : "r"(*saved), "a"(COMPONENTS), "d"(0) : "memory");
    } else {
        __asm__ volatile("fxrstor64 (%0)" : : "r"(*saved) : "memory");
    }
}

#else

void *vectors_save(void *room) {
    return room;
}

void vectors_restore(void *const *saved) {
    (void)saved;
}

#endif
