// Where a thread counts its frequent calls: in a table of the record whose slots hold both the key
// and the count. A hook then touches one cache line, at an address that it knows at once. Following
// a counter's pointers costs a call-heavy program about twice as much.
#ifndef CALLPROF_HOT_SLOTS_H
#define CALLPROF_HOT_SLOTS_H

#include <stddef.h>

#include "preload/counting/counters.h"

// gcc/callprof-stubs.s knows this layout and this search. The mask never shrinks and is read first,
// so a hook stays inside the table even if a signal handler replaces that.
struct hot_slots {
    struct record_hot_slot *slots;
    uint32_t mask;  // for an offset in bytes
};

extern __thread struct hot_slots hot_slots __attribute__((visibility("hidden")));

// A search goes on from here to the first empty slot. The table's last is always empty.
static ALWAYS_INLINE struct record_hot_slot *hot_slots_at(uint64_t key) {
    uint32_t offset = key & hot_slots.mask;
    SIGNAL_FENCE();
    return (struct record_hot_slot *)((char *)hot_slots.slots + offset);
}

static ALWAYS_INLINE struct record_hot_slot *hot_slots_first(uintptr_t pc,
                                                             uintptr_t return_address) {
    return hot_slots_at((pc + return_address) * sizeof(struct record_hot_slot));
}

// The slot of a frequent call. NULL for any other, and for all while recording is disabled.
static ALWAYS_INLINE struct record_hot_slot *hot_slots_find(const struct hook_call *call) {
    uint64_t stamp = call->return_address + control.counting_epoch;
    for (struct record_hot_slot *slot = hot_slots_first(call->pc, call->return_address);; slot++) {
        if (LIKELY(slot->pc == call->pc && slot->stamp == stamp &&
                   slot->function == (uint32_t)call->function)) {
            return slot;
        }
        if (!slot->pc) return NULL;
    }
}

// True after about as many calls as a shortcut takes to pay for itself, and now and then later.
static ALWAYS_INLINE bool hot_slot_asks_for_shortcut(const struct record_hot_slot *slot) {
    enum { CALLS_UNTIL_SHORTCUT = 10000 };
    return HAS_SHORTCUTS && (uint16_t)slot->calls == CALLS_UNTIL_SHORTCUT;
}

// gcc's stubs ask for a direct shortcut sooner, since that shares its cost with its neighbours.
static inline bool hot_slot_asks_for_direct_shortcut(const struct record_hot_slot *slot) {
    enum { CALLS_UNTIL_DIRECT_SHORTCUT = 3000 };
    return HAS_SHORTCUTS && (uint16_t)slot->calls == CALLS_UNTIL_DIRECT_SHORTCUT;
}

// False if the call is left to counting_enter.
static ALWAYS_INLINE bool hot_slots_count(const struct hook_call *call) {
    struct record_hot_slot *slot = hot_slots_find(call);
    if (UNLIKELY(!slot || hot_slot_asks_for_shortcut(slot))) return false;
    processor_add(&slot->calls, 1);
    return true;
}

// Where code that is made at run time finds `hot_slots`, from any thread's pointer.
static inline uintptr_t hot_slots_offset_in_thread(void) {
    return (uintptr_t)&hot_slots - (uintptr_t)__builtin_thread_pointer();
}

// Finds the thread's counters for gcc's hooks after inlining whose calls end in this page, have
// been counted here at least `calls` times, and have no shortcut. Returns how many it has put in
// `found`, which is none if the table is too large for the search to pay.
size_t hot_slots_find_in_page(uintptr_t page, uint64_t calls, struct counter **found, size_t most);

// Call it when the thread gets its record, which may be that of a thread that has ended.
void hot_slots_adopt(void);

// Gives the counter's calls a slot for this epoch, if there is room. Call it inside a guard, on a
// thread that is ready.
//
// Calls that come through a shortcut have slots of their own. Their key is the return address times
// the shortcut's factor: the search begins at its low bits, and the stamp is that plus the epoch.
// So one comparison checks the site too. Two keys are the same about once in 2^50 pairs or less.
void hot_slots_add(const struct counter *counter);

#endif
