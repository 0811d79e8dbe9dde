// Finds the .eh_frame entry that covers an address. The tables are trusted, as libgcc trusts them.
#ifndef CALLPROF_UNWIND_ENTRY_H
#define CALLPROF_UNWIND_ENTRY_H

#include <stdbool.h>
#include <stdint.h>

struct byte_cursor {
    const uint8_t *next, *end;
};

struct unwind_entry {
    uintptr_t start, end;
    uint64_t code_factor;
    int64_t data_factor;
    struct byte_cursor shared_instructions, own_instructions;
};

// False when there is none, or it uses an encoding that no compiler of ours emits.
bool unwind_entry_find(const void *unwind_table, uintptr_t address, struct unwind_entry *entry);

uint64_t cursor_read_fixed(struct byte_cursor *cursor, unsigned size);
uint64_t cursor_read_uleb(struct byte_cursor *cursor);
int64_t cursor_read_sleb(struct byte_cursor *cursor);

#endif
