// Keeps a process's ranges of code in order, and apart.
#include "report/sampling/code_map.h"

#include "symbolizer/sorted_offsets.h"

GArray *code_map_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(struct code_range));
}

static struct code_range *range_at(const GArray *map, guint index) {
    return &g_array_index(map, struct code_range, index);
}

// Makes `address` the start of a range, if it lies within one. Returns how many lie below it.
static guint split_at(GArray *map, uint64_t address) {
    guint below = address ? count_starting_by(map, address - 1) : 0;
    if (below == 0 || range_at(map, below - 1)->end <= address) return below;
    struct code_range upper = *range_at(map, below - 1);
    range_at(map, below - 1)->end = upper.start = address;
    g_array_insert_val(map, below, upper);
    return below;
}

void code_map_add(GArray *map, struct code_range range) {
    guint first = split_at(map, range.start);
    g_array_remove_range(map, first, split_at(map, range.end) - first);
    g_array_insert_val(map, first, range);
}

const struct code_range *code_map_find(const GArray *map, uint64_t address) {
    guint count = count_starting_by((GArray *)map, address);
    return count && address < range_at(map, count - 1)->end ? range_at(map, count - 1) : NULL;
}
