// Compares a thread's counters with what they held at the last look.
#include "preload/sections/counted_calls.h"

#include <string.h>

#include "preload/process/record.h"
#include "preload/sections/totals.h"
#include "preload/shared/processor.h"
#include "preload/system/memory.h"

struct seen_list {
    uint64_t *calls;
    size_t capacity;
};

struct seen_calls {
    struct seen_list rows;   // in the order of the thread's edges
    struct seen_list slots;  // its hot tables one after the other, the oldest first
    struct seen_list direct_slots;
};

static bool reserve(struct seen_list *list, size_t count) {
    if (count <= list->capacity) return true;
    uint64_t *grown = memory_allocate(sizeof *grown * count * 2);
    if (!grown) return false;
    if (list->calls) memcpy(grown, list->calls, sizeof *grown * list->capacity);
    *list = (struct seen_list){grown, count * 2};
    return true;
}

static void add_news(const uint32_t *edge, const uint64_t *counted, uint64_t *seen) {
    uint64_t calls = ACQUIRE(*counted);
    if (calls == *seen) return;
    totals_row_to_change(*edge)->tallies[RECORD_PRIMITIVE].calls += calls - *seen;
    *seen = calls;
}

static bool add_rows(const struct record_thread *owner, struct seen_list *seen) {
    size_t index = 0;
    const struct record_thread_edge *row;
    RECORD_LIST_EACH(row, owner->edges) {
        if (!reserve(seen, index + 1)) return false;
        add_news(&row->edge, &row->tallies[RECORD_PRIMITIVE].calls, &seen->calls[index++]);
    }
    return true;
}

static bool add_slots(const struct record_hot_table *newest, struct seen_list *seen) {
    size_t start = 0;
    for (const struct record_hot_table *table = newest; table; table = table->older)
        start += table->slot_count;
    if (!reserve(seen, start)) return false;
    for (const struct record_hot_table *table = newest; table; table = table->older) {
        start -= table->slot_count;
        for (uint32_t i = 0; i < table->slot_count; i++)
            add_news(&table->slots[i].edge, &table->slots[i].calls, &seen->calls[start + i]);
    }
    return true;
}

bool counted_calls_add_to_totals(const struct record_thread *owner, struct seen_calls **seen) {
    if (!*seen) *seen = memory_allocate(sizeof **seen);
    return *seen && add_rows(owner, &(*seen)->rows) &&
           add_slots(ACQUIRE(owner->hot_table), &(*seen)->slots) &&
           add_slots(ACQUIRE(owner->direct_table), &(*seen)->direct_slots);
}
