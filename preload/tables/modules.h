// The ELF files that the process's code came from.
#ifndef CALLPROF_MODULES_H
#define CALLPROF_MODULES_H

#include "preload/shared/record_layout.h"

struct module {
    uint32_t id;
    struct record_module *record;
    const void *unwind_table;  // .eh_frame_hdr, or NULL
    const void *link_map;
    const struct board_choice *choices;  // NULL until the launcher has been asked
    uint32_t choice_count;
};

// The epoch in which to cache what is learnt next about an address; 0 during a dlclose, when
// nothing may be cached.
uint64_t modules_epoch(void);

// The module that holds `address` now. Code outside any file has one with an empty path. NULL when
// memory ran out. Call it under the lock.
struct module *module_at(uintptr_t address);

uint32_t module_path_hash(const struct record_module *description);

void modules_forget(void);

#endif
