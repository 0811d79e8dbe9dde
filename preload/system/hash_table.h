// A set of pointers that can be searched with no lock while it grows. Nothing is ever removed.
#ifndef CALLPROF_HASH_TABLE_H
#define CALLPROF_HASH_TABLE_H

#include <stddef.h>

#include "preload/shared/processor.h"

struct hash_table {
    uint32_t mask, count;
    void *slots[];
};

// What every table starts as, so that a search never has to ask whether there is one.
extern struct hash_table hash_table_empty __attribute__((visibility("hidden")));

#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

static ALWAYS_INLINE uint32_t hash_word(uint64_t word) {
    return word * HASH_MULTIPLIER >> 32;
}

static ALWAYS_INLINE uint32_t hash_pair(uint64_t first, uint64_t second) {
    return hash_word(first ^ second << 20);
}

// Spreads every bit over the whole word. No two words give the same result.
static inline uint64_t hash_scramble(uint64_t word) {
    word *= HASH_MULTIPLIER;
    word = (word ^ word >> 32) * HASH_MULTIPLIER;
    return word ^ word >> 32;
}

// Loops over the entries that may have this hash. `entry` is a pointer variable.
#define HASH_TABLE_SEARCH(entry, table, hash)                                                 \
    for (uint32_t probe = (hash); ((entry) = ACQUIRE((table)->slots[probe & (table)->mask])); \
         probe++)

typedef uint32_t hash_function(const void *entry);

// Makes room for `count` more entries, replacing the table if need be. False when memory ran out.
// The writer of a table is inside a guard, and holds the lock if other threads write it too.
bool hash_table_reserve_many(struct hash_table **table, hash_function *hash_of, uint32_t count);

static inline bool hash_table_reserve(struct hash_table **table, hash_function *hash_of) {
    return hash_table_reserve_many(table, hash_of, 1);
}

void hash_table_insert(struct hash_table *table, uint32_t hash, void *entry);

#endif
