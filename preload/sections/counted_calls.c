// Compares a thread's counters with what they held at the last look.
#include "preload/sections/counted_calls.h"

#include <string.h>

#include "preload/process/record.h"
#include "preload/sections/totals.h"
#include "preload/shared/processor.h"
#include "preload/system/memory.h"

struct seen_calls {
    uint32_t capacity;
    uint64_t calls[];  // in the order of the thread's edges
};

static bool reserve(struct seen_calls **seen, uint32_t count) {
    const struct seen_calls *old = *seen;
    if (old && count <= old->capacity) return true;
    struct seen_calls *grown = memory_allocate(sizeof *grown + sizeof *grown->calls * count * 2);
    if (!grown) return false;
    grown->capacity = count * 2;
    if (old) memcpy(grown->calls, old->calls, sizeof *old->calls * old->capacity);
    *seen = grown;
    return true;
}

bool counted_calls_add_to_totals(const struct record_thread *owner, struct seen_calls **seen) {
    uint32_t index = 0;
    const struct record_thread_edge *row;
    RECORD_LIST_EACH(row, owner->edges) {
        if (!reserve(seen, index + 1)) return false;
        uint64_t *before = &(*seen)->calls[index++];
        uint64_t calls = LOAD(row->tallies[RECORD_PRIMITIVE].calls);
        if (calls == *before) continue;
        totals_row_to_change(row->edge)->tallies[RECORD_PRIMITIVE].calls += calls - *before;
        *before = calls;
    }
    return true;
}
