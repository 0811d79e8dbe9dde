// Finds the stubs of preload/gcc/callprof-stubs.s, which gcc's hooks after inlining call.
#ifndef CALLPROF_GCC_STUBS_H
#define CALLPROF_GCC_STUBS_H

#include "symbolizer/elf_file.h"

struct gcc_stubs {
    uint64_t entry, exit;
};

// False unless a program or library has them. They are found in a stripped file too.
bool gcc_stubs_find(const struct elf_file *file, struct gcc_stubs *stubs);

// True for the stubs' own code, and for all that comes with them.
bool gcc_stubs_hold(const struct gcc_stubs *stubs, uint64_t offset);

// Whether the GCC_STUB_CALL_SIZE `bytes`, which lie at `offset`, are a call of either stub.
enum { GCC_STUB_CALL_SIZE = 5 };
bool gcc_stubs_called_at(const struct gcc_stubs *stubs, const uint8_t *bytes, uint64_t offset);

// For object files too. An assembly file, or a link with -flto, can bring stubs that nothing calls.
bool gcc_stubs_are_called(const struct elf_file *file);

#endif
