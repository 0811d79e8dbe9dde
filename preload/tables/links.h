// A link is what a thread knows of one kind of call: this site, called from there, under that
// caller. Each thread has its own, along with its own tallies for each edge.
#ifndef CALLPROF_LINKS_H
#define CALLPROF_LINKS_H

#include "preload/system/hash_table.h"
#include "preload/tables/sites.h"

// One run of a hook: its arguments, and the registers of the function that called it.
struct hook_call {
    uintptr_t function, return_address, pc, sp, fp;
};

// A function's calls since --throttle last judged it.
struct recent_calls {
    uint64_t count, ticks;
    uint64_t since_ticks;     // when the first to end began
    uint64_t weighed_before;  // the thread's calls of all functions before that one ended
    bool recursed;
};

struct thread_function {
    uint32_t outermost;       // the depth at which it was last opened other than recursively
    uint32_t histogram_adds;  // to the one that all threads share
    struct function *function;
    uint64_t notable_ticks;              // for its new frames
    struct record_histogram *histogram;  // NULL unless this thread has its own
    struct recent_calls recent;
};

struct link {
    // The key. `pc` and `function` are the site's, copied here to be on the same cache line.
    uintptr_t pc, return_address, function;
    const struct site *caller;
    // How far below its caller's the frame lay when the stack was last checked, plus the epoch. The
    // same distance again shows that nothing has skipped an exit hook or switched stacks.
    uint64_t checked_gap;
    intptr_t frame_offset;  // these two are the site's rule
    uintptr_t fp_mask;      // all ones if it starts from the frame pointer, which spares a branch
    const struct site *site;
    struct record_thread_edge *edge;
    struct thread_function *callee;
    struct record_path *path;  // the one it led to last time
    uint32_t function_id;
};

// The link of the root frame, which stands for the missing caller of a thread's first call.
extern struct link root_link __attribute__((visibility("hidden")));

static ALWAYS_INLINE uint32_t link_hash(uintptr_t pc, uintptr_t return_address,
                                        const struct site *caller) {
    return hash_word(pc * 9 + return_address + (uintptr_t)caller * 4);
}

static ALWAYS_INLINE uintptr_t link_frame_address(const struct link *link,
                                                  const struct hook_call *call) {
    return call->sp + ((call->fp - call->sp) & link->fp_mask) + link->frame_offset;
}

// Whether a call whose frame lies `gap` below its caller's needs no check of the stack.
static ALWAYS_INLINE bool link_was_checked_at(const struct link *link, uintptr_t gap,
                                              uint64_t epoch) {
    return link->checked_gap == gap + epoch;
}

// This thread's link for calls of `site` from `return_address` under `caller`, or NULL.
struct link *link_find(const struct site *caller, const struct site *site,
                       uintptr_t return_address);

// The same, but adds it if need be; NULL when memory ran out. Call it inside a guard. `new_edge`
// is set to the edge if no thread had it before, and is otherwise left alone.
struct link *link_resolve(const struct site *caller, const struct site *site,
                          uintptr_t return_address, struct record_edge **new_edge);

void links_forget(void);

#endif
