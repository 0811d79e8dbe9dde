// Keeps a table that the hooks search by address short, however many libraries have been loaded at
// the same addresses in turn. Only the latest library's entry stays in the table. The others wait
// on a shelf, a second table whose hash tells them apart, in case their library comes back.
#ifndef CALLPROF_SHELF_H
#define CALLPROF_SHELF_H

#include "preload/system/hash_table.h"

struct shelf_rules {
    hash_function *hash_in_table, *hash_on_shelf;
    // Whether they are for the same addresses in different libraries.
    bool (*are_rivals)(const void *one, const void *other);
};

// Puts `entry` in the table, which has room reserved, and moves a rival from there to the shelf.
// The entry may itself be from the shelf, where it stays as well.
void shelf_displace(struct hash_table *table, struct hash_table **shelf,
                    const struct shelf_rules *rules, void *entry);

#endif
