// Each thread's state.
#ifndef CALLPROF_THREAD_H
#define CALLPROF_THREAD_H

#include "preload/process/process.h"
#include "preload/system/control.h"
#include "preload/tables/frame.h"

// The part that outlives a thread.
struct thread_tables {
    struct record_thread *record;
    struct hash_table *kept_frames, *links, *paths, *edges, *functions;
    struct hash_table *shelved_frames, *shelved_links;
    struct frame_cache *frame_cache;
    struct frame *root;
    struct depths *depths;
    struct phase_tree *phases;  // NULL until the first phase
    struct chosen_call *spare_chosen_calls;
    struct thread_tables *next_ended;
    struct activity *activity;  // NULL until the first section
    struct thread_tables *next_watched;
    bool is_watched;  // by sections/boundary.c
};

struct address_range {
    uintptr_t start, end;
};

// The stack as a hook found it, to be compared with what is there when the hook commits.
struct stack_state {
    struct frame *top;
    uint64_t changes;
};

struct thread {
    union {
        struct {
            struct frame *top;
            // Shows that a handler has been at the spare frames, or has switched coroutines.
            uint64_t changes;
        };
        struct word_pair top_and_changes;
    };
    struct frame_cache *frame_cache;
    struct hash_table *kept_frames, *links, *paths;
    struct depths *depths;
    uint32_t followed_depth;  // up to which the depths have seen the open calls, or their equals
    // Calls to go without a path or a frame of their own, until the budget is asked again.
    int32_t calls_until_path_retry, calls_until_frame_retry;
    struct record_thread *record;

    struct thread_tables *tables;
    const struct frame *inherited;  // the top at a fork, if it is yet to be reopened
    uint32_t calls_to_skip;  // after memory ran out, so that not every call pays to find that out

    uint64_t weighed_calls;           // by --throttle
    struct chosen_call *chosen_call;  // the innermost
    struct address_range signal_stack;
    bool signal_stack_disarms;
    struct coroutine *coroutine;  // whose stack the frames above `coroutine_base` are on
    uint32_t coroutine_base;
};

extern __thread struct thread thread __attribute__((visibility("hidden")));

static ALWAYS_INLINE uint32_t thread_depth(void) {
    return LOAD(thread.top)->depth;
}

static ALWAYS_INLINE struct stack_state thread_stack_state(void) {
    uint64_t changes = LOAD(thread.changes);
    SIGNAL_FENCE();
    struct stack_state state = {LOAD(thread.top), changes};
    SIGNAL_FENCE();
    return state;
}

// Only inside a guard. A hook that was interrupted while at a spare frame then starts again.
static inline void thread_set_top(struct frame *top) {
    thread.top = top;
    thread.changes++;
    PUBLISH(top->owner->top, top->record);
}

// Tells the sampler to drop its samples.
static ALWAYS_INLINE void set_in_hook(struct record_thread *owner, bool in_hook) {
    SIGNAL_FENCE();
    STORE(owner->sampled.in_hook, in_hook);
    SIGNAL_FENCE();
}

// Whether this frame is of tables in this process.
static ALWAYS_INLINE bool frame_is_current(const struct frame *frame) {
    return LOAD(control.mode) != MODE_CLOSED && frame->generation == process.generation;
}

static ALWAYS_INLINE bool thread_is_ready(void) {
    return frame_is_current(LOAD(thread.top));
}

// Gives it tables, and the process a record, unless they have them. Call it inside a guard.
static inline bool thread_make_ready(void) {
    return thread_is_ready() || process.life.start_thread();
}

// Leaves the thread with no tables, as it was before its first call.
void thread_set_aside(void);

void thread_note_name(void);

#endif
