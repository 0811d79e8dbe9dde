// What the whole process knows about each function, and about each place that calls a hook.
#ifndef CALLPROF_SITES_H
#define CALLPROF_SITES_H

#include "preload/stack/frame_rule.h"
#include "preload/tables/modules.h"

struct function {
    uintptr_t address;
    const struct module *module;
    uint32_t id;
    struct record_function *record;
};

// A function has more than one site where it was inlined.
struct site {
    uintptr_t pc;  // the hook's return address
    struct function *function;
    const struct module *module;  // of pc, which need not be the function's
    uint64_t epoch;               // when both were last seen at these addresses
    struct frame_rule rule;
};

// NULL unless the site is known in this epoch. Takes no lock.
struct site *site_find(uintptr_t pc, uintptr_t function, uint64_t epoch);

// Finds or adds the site; NULL when memory ran out. Call it inside a guard.
struct site *site_resolve(uintptr_t pc, uintptr_t function);

void sites_forget(void);

#endif
