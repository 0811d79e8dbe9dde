// A shortcut, as it lies in the program's memory. preload/counting/shortcuts.h says what it is for.
//
// No file describes its code, so whoever unwinds a stack that a signal interrupted there reads
// this. A shortcut counts as a function that was called by the instruction that jumps to it.
#ifndef CALLPROF_SHORTCUT_LAYOUT_H
#define CALLPROF_SHORTCUT_LAYOUT_H

#include <stdint.h>

#define SHORTCUT_MARK UINT64_C(0x74756374726f6873)  // "shortcut"

// Each lies at a multiple of its size.
struct shortcut {
    uint8_t code[96];
    uint64_t on_miss;  // the function that counts a call for which the code finds no slot
    uint64_t site;     // where the program goes on, which was the hook's return address
    uint32_t factor;   // see hot_slots_add
    // The code may begin with two pushes, and then has two pops from here on. Otherwise this is 0.
    uint32_t first_pop;
    uint64_t mark;
};

enum { SHORTCUT_SIZE = sizeof(struct shortcut) };

static inline uint64_t shortcut_start(uint64_t address_in_it) {
    return address_in_it - address_in_it % SHORTCUT_SIZE;
}

// How many words it has on the stack just before the instruction at `address`.
static inline unsigned shortcut_pushed_words(const struct shortcut *shortcut, uint64_t address) {
    uint32_t offset = address % SHORTCUT_SIZE;
    uint32_t second_pop = shortcut->first_pop + 1;
    if (!shortcut->first_pop || offset == 0 || offset == second_pop + 1) return 0;
    return offset == 1 || offset == second_pop ? 1 : 2;
}

#endif
