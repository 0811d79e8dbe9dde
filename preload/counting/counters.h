// A thread's counters under --fast: one for each hook site and return address.
//
// A call is one addition to a word of the record, so a signal, a jump or a kill cannot split it.
// Counters change only inside a guard, and are never freed.
#ifndef CALLPROF_COUNTERS_H
#define CALLPROF_COUNTERS_H

#include "preload/shared/shortcut_layout.h"
#include "preload/system/control.h"
#include "preload/tables/links.h"

// A hot slot costs about as much to make as it saves in this many calls.
enum { CALLS_UNTIL_HOT = 100 };

// No address gives this stamp, in the child of a fork or in any epoch that there will ever be.
#define STALE_STAMP (UINT64_C(1) << 62)

struct counter {
    uintptr_t pc, return_address, function;
    // The return address, plus the epoch in which `row` was found to be right for it.
    uint64_t stamp;
    struct record_thread_edge *row;
    int32_t calls_until_hot;
    uint32_t tries;   // to get a hot slot
    uint32_t factor;  // of the shortcut that its calls last came through, or 0
    const struct shortcut *direct_shortcut;  // that its call was last seen to lead to, or NULL
};

// NULL unless the thread has made such a call in this epoch.
struct counter *counter_find(const struct hook_call *call);

// Finds or adds it; NULL when memory ran out. Call it inside a guard, on a thread that is ready.
struct counter *counter_resolve(const struct hook_call *call);

#endif
