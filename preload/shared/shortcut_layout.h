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
    // The code begins with up to two pushes, of one byte each. As many pops precede its jump back.
    uint16_t pushes, first_pop;
    uint64_t mark;
};

enum { SHORTCUT_SIZE = sizeof(struct shortcut) };

static inline uint64_t shortcut_start(uint64_t address_in_it) {
    return address_in_it - address_in_it % SHORTCUT_SIZE;
}

// How many words it has on the stack just before the instruction at `address`.
static inline unsigned shortcut_pushed_words(const struct shortcut *shortcut, uint64_t address) {
    uint32_t offset = address % SHORTCUT_SIZE;
    if (offset < shortcut->pushes) return offset;
    uint32_t pops = offset - shortcut->first_pop;
    return pops <= shortcut->pushes ? shortcut->pushes - pops : shortcut->pushes;
}

#endif
