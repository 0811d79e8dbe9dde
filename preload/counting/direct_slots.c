// Makes a thread's tables of direct slots, and fills them.
#include "preload/counting/direct_slots.h"

#include "preload/process/record.h"
#include "preload/tables/thread.h"

#if HAS_SHORTCUTS

// A stamp of 0 would match in the child of a fork, where the epoch has been wiped.
static const struct record_hot_slot no_slots[] = {
    [0 ... SLOTS_IN_DIRECT_TABLE - 1] = {.stamp = STALE_STAMP}};

static __thread const struct record_hot_slot *tables[] = {[0 ... DIRECT_TABLES - 1] = no_slots};

uintptr_t direct_slots_table_in_thread(uint32_t number) {
    return (uintptr_t)&tables[number / SLOTS_IN_DIRECT_TABLE] -
           (uintptr_t)__builtin_thread_pointer();
}

// After a fork, the thread still points to its parent's tables.
static struct record_hot_table *own_table(const struct record_hot_slot *slots) {
    const struct record_hot_table *table = thread.record->direct_table;
    while (table && table->slots != slots) table = table->older;
    return (struct record_hot_table *)table;
}

static struct record_hot_table *add_table(void) {
    if (record->shortages) return NULL;
    struct record_hot_table *table = record_allocate(sizeof *table + sizeof no_slots);
    if (!table) return NULL;
    table->slot_count = SLOTS_IN_DIRECT_TABLE;
    for (uint32_t i = 0; i < table->slot_count; i++) table->slots[i].stamp = STALE_STAMP;
    table->older = thread.record->direct_table;
    PUBLISH(thread.record->direct_table, table);
    return table;
}

bool direct_slots_fill(uint32_t number, const struct counter *counter) {
    if (counter->stamp == STALE_STAMP) return false;
    const struct record_hot_slot **in_use = &tables[number / SLOTS_IN_DIRECT_TABLE];
    struct record_hot_table *table = own_table(*in_use);
    if (!table) table = add_table();
    if (!table) return false;
    *in_use = table->slots;
    struct record_hot_slot *slot = &table->slots[number % SLOTS_IN_DIRECT_TABLE];
    if (slot->edge && slot->edge != counter->row->edge) return false;  // it keeps its edge for good
    slot->edge = counter->row->edge;
    slot->stamp = counter->stamp - counter->return_address;
    return true;
}

#endif
