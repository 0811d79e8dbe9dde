// Each thread's state, from its first call until another thread takes over its tables.
#ifndef CALLPROF_THREAD_H
#define CALLPROF_THREAD_H

#include "preload/process/process.h"
#include "preload/system/gate.h"
#include "preload/tables/link_cache.h"
#include "preload/tables/links.h"

// An open call as the hooks see it. Its twin in the record says where its time goes.
struct frame {
    struct link *link;
    uintptr_t sp;        // when it called the entry hook
    uintptr_t address;   // the canonical frame address, which an inlined call shares with its host
    uintptr_t function;  // the link's, which spares the exit hook a load that waits for another
};

// The part that outlives a thread.
struct thread_tables {
    struct record_thread *record;
    struct link_cache link_cache;
    struct hash_table *links, *paths, *edges, *functions;
    struct frame *frames;
    uint32_t capacity;
    struct phase_tree *phases;  // NULL until the first phase
    struct marked_call *spare_marked_calls;
    struct thread_tables *next_ended;
};

struct address_range {
    uintptr_t start, end;
};

struct thread {
    // A sequence number above the depth. A hook reads it, prepares its change out of sight and
    // commits only if it is still the same, so a signal handler can come in at any instruction.
    uint64_t state;
    // Arrays only grow, and the old ones stay mapped: read `capacity` first, and any is safe to
    // use.
    uint32_t capacity;
    int32_t path_patience;  // unkept calls to go until path_resolve is asked again
    struct frame *frames;
    struct record_frame *open;
    struct link_cache link_cache;
    struct hash_table *links, *paths;
    struct record_thread *record;

    struct thread_tables *tables;
    uint32_t generation;            // the process's, once this thread has tables in it
    const struct frame *inherited;  // frames that were open at a fork, and are yet to be reopened
    uint32_t inherited_depth;
    uint32_t calls_to_skip;  // after memory ran out, so that not every call pays to find that out

    struct marked_call *marked_call;  // the innermost
    struct address_range signal_stack;
    bool signal_stack_disarms;
    struct coroutine *coroutine;  // whose stack the frames above `coroutine_base` are on
    uint32_t coroutine_base;
};

extern __thread struct thread thread __attribute__((visibility("hidden")));

#define THREAD_SEQUENCE_STEP (UINT64_C(1) << 32)

static ALWAYS_INLINE uint32_t thread_depth(void) {
    return (uint32_t)LOAD(thread.state);
}

// Only inside a guard.
static inline void thread_set_depth(uint32_t depth) {
    STORE(thread.state, thread.state - thread_depth() + THREAD_SEQUENCE_STEP + depth);
}

// Tells the sampler to drop its samples.
static ALWAYS_INLINE void set_in_hook(struct record_thread *owner, bool in_hook) {
    SIGNAL_FENCE();
    STORE(owner->sampled.in_hook, in_hook);
    SIGNAL_FENCE();
}

static ALWAYS_INLINE uintptr_t link_frame_address(const struct link *link,
                                                  const struct hook_call *call) {
    return call->sp + ((call->fp - call->sp) & link->fp_mask) + link->frame_offset;
}

static ALWAYS_INLINE bool link_has_key(const struct link *link, const struct hook_call *call) {
    return LIKELY(link->pc == call->pc) && LIKELY(link->call_site == call->call_site) &&
           LIKELY(link->function == call->function);
}

static ALWAYS_INLINE bool link_fits(const struct link *link, uintptr_t address,
                                    const struct frame *top) {
    return LIKELY(link->caller == top->link->site) &&
           LIKELY(link->checked_gap == top->address - address + gate.epoch);
}

// Whether this thread has tables in this process.
static ALWAYS_INLINE bool thread_is_ready(void) {
    return LOAD(gate.mode) != GATE_CLOSED && thread.generation == process.generation;
}

// Gives it tables, and the process a record, unless they have them. Call it inside a guard.
bool thread_make_ready(void);

// Gives it tables that no reader looks at, until thread_set_aside.
bool thread_use_scratch_tables(void);
void thread_set_aside(void);

void thread_note_name(void);

void threads_watch_endings(void);
// Notes the name and the clock of each thread that is running as the process exits.
void threads_note_exit(void);
// In a forked child, on the thread that forked.
void threads_forget(void);

#endif
