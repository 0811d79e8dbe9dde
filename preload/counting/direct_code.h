// The instructions of a direct shortcut.
#ifndef CALLPROF_DIRECT_CODE_H
#define CALLPROF_DIRECT_CODE_H

#include "preload/counting/function_entry.h"
#include "preload/shared/shortcut_layout.h"

// Fills in a shortcut that is to be stored at `address`.
void direct_code_write(struct shortcut *shortcut, uintptr_t address,
                       const struct function_entry *entry, uint32_t slot_number);

// Makes a copy of one expect the entry's present bytes. The copy is safe to store while threads run
// the shortcut, as they skip nothing when they see a mix of old and new.
void direct_code_expect(struct shortcut *shortcut, const struct function_entry *entry);

#endif
