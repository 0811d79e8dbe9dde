// Fills and grows a thread's table of frequent calls.
#include "preload/counting/hot_slots.h"

#include "preload/process/record.h"
#include "preload/system/hook_symbols.h"
#include "preload/system/kernel.h"
#include "preload/tables/thread.h"

enum {
    FEWEST_SLOTS = 64,
    MOST_SLOTS = 64 * 1024,
    MOST_SLOTS_TO_SCAN = 16 * 1024,
    GROWTH_FACTOR = 4,
    // Sparse, because each extra probe is a branch that the processor tends to mispredict.
    SLOTS_PER_ENTRY = 4,
    LONGEST_SEARCH = 8,
};

static struct record_hot_slot no_slot;
__thread struct hot_slots hot_slots = {&no_slot, 0};

static uint32_t mask_of(uint32_t places) {
    return (places - 1) * sizeof(struct record_hot_slot);
}

static uint32_t places_in(const struct record_hot_table *table) {
    return table->slot_count - LONGEST_SEARCH;
}

static void adopt(struct record_hot_table *table) {
    hot_slots = (struct hot_slots){table->slots, mask_of(places_in(table))};
}

// A slot keeps its edge for good. So when libraries take turns at an address, each needs its own,
// and those that find no room are left to their counters.
static void put(struct record_hot_table *table, const struct counter *counter) {
    uint64_t key = counter->return_address * (counter->factor ? counter->factor : 1);
    struct record_hot_slot *slot =
        counter->factor ? hot_slots_at(key) : hot_slots_first(counter->pc, counter->return_address);
    uint32_t edge = counter->row->edge;
    for (int tries = 0; tries < LONGEST_SEARCH; tries++, slot++) {
        if (slot->pc && (slot->edge != edge || slot->function != (uint32_t)counter->function))
            continue;
        table->used += !slot->pc;
        slot->edge = edge;
        slot->function = (uint32_t)counter->function;
        slot->stamp = counter->stamp - counter->return_address + key;
        slot->pc = counter->pc;
        return;
    }
}

// It starts empty, and the calls that are still frequent soon fill it. The older table keeps its
// counts, to which an interrupted hook may yet add one.
static struct record_hot_table *add_table(uint32_t places) {
    uint32_t count = places + LONGEST_SEARCH;
    struct record_hot_table *table = record_allocate(sizeof *table + count * sizeof *table->slots);
    if (!table) return NULL;
    table->slot_count = count;
    table->older = thread.record->hot_table;
    PUBLISH(thread.record->hot_table, table);
    return table;
}

static uint32_t places_wanted(const struct record_hot_table *table) {
    uint32_t places = table ? places_in(table) : FEWEST_SLOTS;
    if (table && table->used >= places / SLOTS_PER_ENTRY && places < MOST_SLOTS)
        places *= GROWTH_FACTOR;
    // After a fork the mask is still that of the parent's table.
    while (mask_of(places) < hot_slots.mask) places *= GROWTH_FACTOR;
    return places;
}

void hot_slots_adopt(void) {
    struct record_hot_table *table = thread.record->hot_table;
    if (table && mask_of(places_in(table)) >= hot_slots.mask) adopt(table);
}

void hot_slots_add(const struct counter *counter) {
    // A fiber may begin with a null return address, which would be the same key at every site.
    if ((uint32_t)counter->return_address == 0) return;
    struct record_hot_table *table = thread.record->hot_table;
    uint32_t places = places_wanted(table);
    if (!table || places != places_in(table)) table = record->shortages ? NULL : add_table(places);
    if (!table) return;
    adopt(table);
    put(table, counter);
}

// Any other kind of stamp, or one of another epoch, gives an address far from all code.
size_t hot_slots_find_in_page(uintptr_t page, uint64_t calls, struct counter **found, size_t most) {
    const struct record_hot_table *table = thread.record->hot_table;
    if (!table || places_in(table) > MOST_SLOTS_TO_SCAN) return 0;
    uint64_t epoch = LOAD(control.epoch);
    size_t page_size = kernel_page_size(), count = 0;
    for (uint32_t i = 0; i < table->slot_count && count < most; i++) {
        const struct record_hot_slot *slot = &table->slots[i];
        uintptr_t end = slot->stamp - epoch;
        if (end - 1 - page >= page_size || slot->calls < calls) continue;
        struct hook_call call = {
            .function = FENTRY_FUNCTION, .return_address = end, .pc = slot->pc};
        found[count] = counter_find(&call);
        count += found[count] && !found[count]->direct_shortcut;
    }
    return count;
}
