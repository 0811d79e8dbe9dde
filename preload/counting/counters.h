// A thread's counters under --fast: one for each hook site and return address.
//
// A call is one addition to a word of the record, so a signal, a jump or a kill cannot split it.
// Counters change only inside a guard, and are never freed.
#ifndef CALLPROF_COUNTERS_H
#define CALLPROF_COUNTERS_H

#include "preload/system/control.h"
#include "preload/tables/links.h"

// fentry_hooks.c knows this layout.
struct counter {
    uintptr_t pc;
    // The return address, plus the epoch in which `calls` was found to be right for it.
    uint64_t stamp;
    uint64_t *calls;
    uintptr_t function, return_address;
};

// A copy of the pointer in the thread's tables, which a hook reaches sooner.
extern __thread struct hash_table *own_counters __attribute__((visibility("hidden")));

static ALWAYS_INLINE uint32_t counter_hash(uintptr_t pc, uintptr_t return_address) {
    return hash_word(pc + return_address);
}

// NULL unless the thread has made such a call in this epoch.
static ALWAYS_INLINE const struct counter *counter_find(const struct hook_call *call,
                                                        uint64_t epoch) {
    const struct hash_table *table = LOAD(own_counters);
    const struct counter *counter;
    HASH_TABLE_SEARCH(counter, table, counter_hash(call->pc, call->return_address)) {
        if (LIKELY(counter->pc == call->pc && counter->stamp == call->return_address + epoch &&
                   counter->function == call->function)) {
            break;
        }
    }
    return counter;
}

// Counts a routine call. False for any other, and for all while recording is disabled.
static ALWAYS_INLINE bool counter_try(const struct hook_call *call) {
    const struct counter *counter = counter_find(call, control.epoch + control.counting_off);
    if (UNLIKELY(!counter)) return false;
    processor_add(counter->calls, 1);
    return true;
}

// Finds or adds it; NULL when memory ran out. Call it inside a guard, on a thread that is ready.
const struct counter *counter_resolve(const struct hook_call *call);

#endif
