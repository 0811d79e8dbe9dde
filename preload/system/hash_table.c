// Grows the hash tables.
#include "preload/system/hash_table.h"

#include "preload/system/memory.h"

// Sparse, because each extra probe in a hook is a branch that the processor tends to mispredict.
enum { FIRST_SLOT_COUNT = 32, SLOTS_PER_ENTRY = 4 };

struct hash_table hash_table_empty = {.slots = {NULL}};

static struct hash_table *new_table(size_t slots) {
    struct hash_table *table = memory_allocate_to_fill(sizeof *table + slots * sizeof(void *));
    if (table) table->mask = slots - 1;
    return table;
}

void hash_table_insert(struct hash_table *table, uint32_t hash, void *entry) {
    while (table->slots[hash & table->mask]) hash++;
    PUBLISH(table->slots[hash & table->mask], entry);
    table->count++;
}

bool hash_table_reserve_many(struct hash_table **table, hash_function *hash_of, uint32_t count) {
    const struct hash_table *old = *table;
    size_t old_slots = (size_t)old->mask + 1;
    size_t needed = ((size_t)old->count + count) * SLOTS_PER_ENTRY;
    if (needed <= old_slots) return true;

    size_t slots = FIRST_SLOT_COUNT;
    while (slots < needed) slots *= 2;
    struct hash_table *grown = new_table(slots);
    if (!grown) return false;
    for (size_t i = 0; i < old_slots; i++) {
        if (old->slots[i]) hash_table_insert(grown, hash_of(old->slots[i]), old->slots[i]);
    }
    PUBLISH(*table, grown);
    return true;
}
