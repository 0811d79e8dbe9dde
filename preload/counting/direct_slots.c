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

void direct_slots_adopt(void) {
    for (size_t i = 0; i < DIRECT_TABLES; i++) tables[i] = no_slots;  // a fork leaves the parent's
    for (const struct record_hot_table *table = thread.record->direct_table; table;
         table = table->older) {
        tables[table->number] = table->slots;
    }
}

static bool add_table(uint32_t number) {
    if (record->shortages) return false;
    struct record_hot_table *table = record_allocate(sizeof *table + sizeof no_slots);
    if (!table) return false;
    table->slot_count = SLOTS_IN_DIRECT_TABLE;
    table->number = number;
    for (uint32_t i = 0; i < table->slot_count; i++) table->slots[i].stamp = STALE_STAMP;
    table->older = thread.record->direct_table;
    PUBLISH(thread.record->direct_table, table);
    tables[number] = table->slots;
    return true;
}

bool direct_slots_fill(uint32_t number, const struct counter *counter) {
    uint32_t table = number / SLOTS_IN_DIRECT_TABLE;
    if (counter->stamp == STALE_STAMP || (tables[table] == no_slots && !add_table(table)))
        return false;
    struct record_hot_slot *slot =
        (struct record_hot_slot *)&tables[table][number % SLOTS_IN_DIRECT_TABLE];
    if (slot->edge && slot->edge != counter->row->edge) return false;  // it keeps its edge for good
    uint64_t epoch = counter->stamp - counter->return_address;
    bool was_stale = slot->stamp != epoch;
    slot->edge = counter->row->edge;
    slot->stamp = epoch;
    return was_stale;
}

#else

void direct_slots_adopt(void) {}

#endif
