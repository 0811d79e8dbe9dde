// Follows a linked file's indirect calls: from a stub to its slot in the GOT, and from a slot to
// what the loader puts there. Knows the stubs of x86-64 and AArch64.
#ifndef CALLPROF_STUBS_H
#define CALLPROF_STUBS_H

#include "symbolizer/elf_file.h"

struct slot {
    uint64_t offset;
    const char *symbol;  // that fills it; NULL when an IFUNC resolver of this file does
    uint64_t resolver;   // then that resolver's offset
};

struct stub {
    uint64_t offset;
    struct slot slot;  // that it jumps through
};

// An array of struct slot, sorted by offset. Empty when `file` is NULL.
GArray *stubs_read_slots(const struct elf_file *file);

// An array of struct stub: those that jump through one of `slots`.
GArray *stubs_find(const struct elf_file *file, GArray *slots);

#endif
