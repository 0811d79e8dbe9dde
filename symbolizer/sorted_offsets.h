// Searches an array of structs that each begin with a uint64_t offset and are sorted by it.
#ifndef CALLPROF_SORTED_OFFSETS_H
#define CALLPROF_SORTED_OFFSETS_H

#include <glib.h>
#include <stdint.h>

// How many elements start at or before `offset`.
static inline guint count_starting_by(GArray *array, uint64_t offset) {
    size_t element_size = g_array_get_element_size(array);
    guint low = 0;
    guint high = array->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (*(const uint64_t *)(array->data + middle * element_size) <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

#endif
