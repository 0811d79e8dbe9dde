// Makes a thread's counters, and its rows in the record. They take the place of the links and
// the edges in its tables, which it has no other use for.
#include "preload/counting/counters.h"

#include "preload/counting/places.h"
#include "preload/process/record.h"
#include "preload/system/memory.h"
#include "preload/tables/thread.h"

static uint32_t counter_hash(uintptr_t pc, uintptr_t return_address) {
    return hash_pair(pc, return_address);
}

static uint32_t hash_of_counter(const void *entry) {
    const struct counter *counter = entry;
    return counter_hash(counter->pc, counter->return_address);
}

static uint32_t hash_of_row(const void *row) {
    return hash_word(((const struct record_thread_edge *)row)->edge);
}

static struct record_thread_edge *resolve_row(uint32_t edge) {
    struct hash_table **rows = &thread.tables->edges;
    struct record_thread_edge *row;
    HASH_TABLE_SEARCH(row, *rows, hash_word(edge)) {
        if (row->edge == edge) return row;
    }
    if (!hash_table_reserve(rows, hash_of_row)) return NULL;
    row = record_list_next(&thread.record->edges, sizeof *row);
    if (!row) return NULL;
    row->edge = edge;
    record_list_commit(&thread.record->edges);
    hash_table_insert(*rows, hash_of_row(row), row);
    thread_note_name();
    return row;
}

// One counter serves all the libraries that come and go at its addresses.
static struct counter *search(const struct hash_table *table, const struct hook_call *call) {
    struct counter *counter;
    HASH_TABLE_SEARCH(counter, table, counter_hash(call->pc, call->return_address)) {
        if (counter->pc == call->pc && counter->return_address == call->return_address &&
            counter->function == call->function) {
            break;
        }
    }
    return counter;
}

struct counter *counter_find(const struct hook_call *call) {
    const struct thread_tables *tables = LOAD(thread.tables);
    struct counter *counter = tables ? search(LOAD(tables->links), call) : NULL;
    return counter && counter->stamp == call->return_address + LOAD(control.epoch) ? counter : NULL;
}

static struct counter *find_or_add(struct hash_table **table, const struct hook_call *call) {
    struct counter *counter = search(*table, call);
    if (counter) return counter;
    counter = hash_table_reserve(table, hash_of_counter) ? memory_allocate(sizeof *counter) : NULL;
    if (!counter) return NULL;
    *counter = (struct counter){.pc = call->pc,
                                .return_address = call->return_address,
                                .function = call->function,
                                .stamp = STALE_STAMP,
                                .calls_until_hot = CALLS_UNTIL_HOT};
    hash_table_insert(*table, hash_of_counter(counter), counter);
    return counter;
}

struct counter *counter_resolve(const struct hook_call *call) {
    uint64_t epoch = modules_epoch();
    struct counter *counter = find_or_add(&thread.tables->links, call);
    if (!counter) return NULL;
    if (epoch && counter->stamp == call->return_address + epoch) return counter;
    uint32_t edge = place_resolve(call);
    struct record_thread_edge *row = edge ? resolve_row(edge) : NULL;
    if (!row) return NULL;
    counter->row = row;
    counter->stamp = epoch ? call->return_address + epoch : STALE_STAMP;
    return counter;
}
