// A shortcut, as it lies in the program's memory. preload/counting/shortcuts.h says what it is for.
//
// No file describes its code, so whoever unwinds a stack that a signal interrupted there reads
// this. A shortcut counts as a function that its site has called, in place of the hook.
#ifndef CALLPROF_SHORTCUT_LAYOUT_H
#define CALLPROF_SHORTCUT_LAYOUT_H

#include <stdint.h>

#define SHORTCUT_MARK UINT64_C(0x74756374726f6873)  // "shortcut"

// Each lies at a multiple of its size.
struct shortcut {
    uint8_t code[96];
    union {
        uint64_t on_miss;   // the function that counts a call for which the code finds no slot
        uint64_t function;  // of a direct one: what its call used to call
    };
    uint64_t site;  // where the program goes on, which was the hook's return address
    union {
        uint32_t factor;       // see hot_slots_add
        uint32_t slot_number;  // of a direct one
    };
    // The code has up to two pushes in a row, of one byte each, and as many pops on each way out.
    uint8_t pushes, first_push, first_pops[2];
    uint64_t mark;
};

enum { SHORTCUT_SIZE = sizeof(struct shortcut) };

static inline uint64_t shortcut_start(uint64_t address_in_it) {
    return address_in_it - address_in_it % SHORTCUT_SIZE;
}

// How many words it has on the stack just before the instruction at `address`.
static inline unsigned shortcut_pushed_words(const struct shortcut *shortcut, uint64_t address) {
    uint32_t offset = address % SHORTCUT_SIZE;
    if (offset < shortcut->first_push) return 0;
    if (offset - shortcut->first_push < shortcut->pushes) return offset - shortcut->first_push;
    for (unsigned way = 0; way < sizeof shortcut->first_pops; way++) {
        uint32_t pops = offset - shortcut->first_pops[way];
        if (pops <= shortcut->pushes) return shortcut->pushes - pops;
    }
    return shortcut->pushes;
}

#endif
