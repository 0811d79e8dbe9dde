// Where a thread counts the calls that come through direct shortcuts. Each of those has a slot
// number, which is the same in every thread, so there is nothing to search for.
#ifndef CALLPROF_DIRECT_SLOTS_H
#define CALLPROF_DIRECT_SLOTS_H

#include "preload/counting/counters.h"

// A thread gets only the tables that it needs.
enum {
    DIRECT_TABLES = 32,
    SLOTS_IN_DIRECT_TABLE = 128,
    DIRECT_SLOTS = DIRECT_TABLES * SLOTS_IN_DIRECT_TABLE,
};

// Where code that is made at run time finds a pointer to the slot's table, from any thread's
// pointer. The slot is the thread's to use if its stamp is control.counting_epoch.
uintptr_t direct_slots_table_in_thread(uint32_t number);

static inline uintptr_t direct_slots_offset_in_table(uint32_t number) {
    return number % SLOTS_IN_DIRECT_TABLE * sizeof(struct record_hot_slot);
}

// Call it when the thread gets its record, which may be that of a thread that has ended.
void direct_slots_adopt(void);

// Gives the counter's calls this slot for this epoch. False if it cannot, or if they have it
// already. Call it inside a guard, on a thread that is ready.
bool direct_slots_fill(uint32_t number, const struct counter *counter);

#endif
