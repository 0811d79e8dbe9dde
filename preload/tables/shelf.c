// Moves the entries of unloaded libraries out of the hooks' way.
#include "preload/tables/shelf.h"

static bool shelve(struct hash_table **shelf, hash_function *hash_of, void *entry) {
    const void *shelved;
    HASH_TABLE_SEARCH(shelved, *shelf, hash_of(entry)) {
        if (shelved == entry) return true;
    }
    if (!hash_table_reserve(shelf, hash_of)) return false;
    hash_table_insert(*shelf, hash_of(entry), entry);
    return true;
}

void shelf_displace(struct hash_table *table, struct hash_table **shelf,
                    const struct shelf_rules *rules, void *entry) {
    uint32_t hash = rules->hash_in_table(entry);
    void *other;
    HASH_TABLE_SEARCH(other, table, hash) {
        if (rules->are_rivals(entry, other) && shelve(shelf, rules->hash_on_shelf, other)) {
            PUBLISH(table->slots[probe & table->mask], entry);
            return;
        }
    }
    hash_table_insert(table, hash, entry);
}
