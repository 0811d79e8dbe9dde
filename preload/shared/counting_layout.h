// The parts of a record that only RECORD_CLOCK_FAST has.
//
// There, an edge has a `place` instead of a caller, and a thread counts its calls in the edge's
// RECORD_PRIMITIVE tally or in a hot slot. Every other figure of a tally stays 0, and there are no
// frames or paths.
#ifndef CALLPROF_COUNTING_LAYOUT_H
#define CALLPROF_COUNTING_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

// Where calls were counted. The first two are return addresses; all four lack their module's bias.
struct record_call_place {
    uint64_t hook_offset;    // in the code that called the entry hook
    uint64_t return_offset;  // in the caller of that code
    // Where the code that holds each begins, by the unwind table, or 0. A stripped file has no
    // other way to tell.
    uint64_t hook_start, return_start;
    uint32_t hook_module, return_module;
    uint32_t may_be_inlined;  // the hook is of the kind that inlined functions call too
    uint32_t seems_inlined;   // the code there does not begin at the function's address
};

// Counts more calls of one of the thread's edges. Only the hooks need the other fields.
struct record_hot_slot {
    uint64_t pc;  // 0 while it is empty
    uint64_t stamp;
    uint64_t calls;
    uint32_t function;  // the low half of the hook's argument
    uint32_t edge;
};

struct record_hot_table {
    const struct record_hot_table *older;  // whose calls count too
    uint32_t slot_count;
    union {
        uint32_t used;
        uint32_t number;  // among the thread's tables of direct slots
    };
    _Alignas(32) struct record_hot_slot slots[];
};

enum { RECORD_SWITCHES_KEPT = 4096 };

// When callprof_disable and callprof_enable took effect, by CLOCK_MONOTONIC. The switches are
// numbered from 0, and the even ones disable. A process that begins disabled has one at its start.
struct record_switches {
    uint64_t count;                     // grows once the time is there
    uint64_t ns[RECORD_SWITCHES_KEPT];  // the latest ones, each at its number modulo the size
};

// False if that switch is yet to come, or has been written over.
static inline bool record_switch_time(const struct record_switches *switches, uint64_t number,
                                      uint64_t *ns) {
    if (number >= __atomic_load_n(&switches->count, __ATOMIC_ACQUIRE)) return false;
    *ns = __atomic_load_n(&switches->ns[number % RECORD_SWITCHES_KEPT], __ATOMIC_ACQUIRE);
    return __atomic_load_n(&switches->count, __ATOMIC_ACQUIRE) - number < RECORD_SWITCHES_KEPT;
}

#endif
