// What the whole process knows about each function, and about each place that calls a hook.
#ifndef CALLPROF_SITES_H
#define CALLPROF_SITES_H

#include "preload/tables/modules.h"
#include "preload/unwind/frame_rule.h"

// See lengths/longest_calls.h.
struct longest_calls {
    uint64_t least_ticks;
    uint32_t count;
    struct record_long_call **heap;
};

struct function {
    uintptr_t address;
    const struct module *module;
    uint64_t epoch;  // when it was last seen at this address
    uint32_t id;
    bool throttled;                     // see throttle.h
    bool has_namesake;                  // whose hooks are given the same address
    const struct board_choice *choice;  // NULL unless an option names it
    struct record_function *record;
    struct record_histogram *histogram;  // NULL until a call is long
    struct longest_calls slowest;
};

// A function has more than one site where it was inlined.
struct site {
    uintptr_t pc;             // the hook's return address
    uintptr_t hook_argument;  // see interposition.h; or FENTRY_FUNCTION
    struct function *function;
    const struct module *module;  // of pc, which need not be the function's
    uint64_t epoch;               // when both were last seen at these addresses
    struct frame_rule rule;
    // When it was patched out, or found unfit to be. A library that is loaded again has lost its
    // patches, so this holds for that epoch only.
    uint64_t settled_epoch;
    uint32_t skips;  // calls through it since its function was throttled, or it was settled
    bool shared;     // the compiler merged it with another function's
};

// NULL unless it is known in this epoch. These two take no lock.
struct function *function_find(uintptr_t address, uint64_t epoch);
struct site *site_find(uintptr_t pc, uintptr_t function, uint64_t epoch);

// These two add what they do not find; NULL when memory ran out. Call them inside a guard.
struct function *function_resolve(uintptr_t address);
struct site *site_resolve(uintptr_t pc, uintptr_t function);

void sites_forget(void);

#endif
