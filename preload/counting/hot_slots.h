// Where a thread counts its frequent calls: in a table of the record whose slots hold both the key
// and the count. A hook then touches one cache line, at an address that it knows at once. Following
// a counter's pointers costs a call-heavy program about twice as much.
#ifndef CALLPROF_HOT_SLOTS_H
#define CALLPROF_HOT_SLOTS_H

#include "preload/counting/counters.h"

// gcc/callprof-stubs.s knows this layout and this search. The mask never shrinks and is read first,
// so a hook stays inside the table even if a signal handler replaces that.
struct hot_slots {
    struct record_hot_slot *slots;
    uint32_t mask;  // for an offset in bytes
};

extern __thread struct hot_slots hot_slots __attribute__((visibility("hidden")));

// A search goes on from here to the first empty slot. The table's last is always empty.
static ALWAYS_INLINE struct record_hot_slot *hot_slots_first(uintptr_t pc,
                                                             uintptr_t return_address) {
    uint32_t offset = (pc + return_address) * sizeof(struct record_hot_slot) & hot_slots.mask;
    SIGNAL_FENCE();
    return (struct record_hot_slot *)((char *)hot_slots.slots + offset);
}

// Counts a frequent call. False for any other, and for all while recording is disabled.
static ALWAYS_INLINE bool hot_slots_count(const struct hook_call *call) {
    uint64_t stamp = call->return_address + control.epoch + control.counting_off;
    for (struct record_hot_slot *slot = hot_slots_first(call->pc, call->return_address);; slot++) {
        if (LIKELY(slot->pc == call->pc && slot->stamp == stamp &&
                   slot->function == (uint32_t)call->function)) {
            processor_add(&slot->calls, 1);
            return true;
        }
        if (!slot->pc) return false;
    }
}

// Gives the counter's calls a slot for this epoch, if there is room. Call it inside a guard, on a
// thread that is ready.
void hot_slots_add(const struct counter *counter);

#endif
