// The state of the whole process, which life/ sets up and every other folder reads.
#ifndef CALLPROF_PROCESS_H
#define CALLPROF_PROCESS_H

#include "preload/shared/record_layout.h"

// A thread's first call, and a fork that skipped the atfork handlers, can come to light in any
// folder. Seeing to either involves all of them, so life/ does it, and is reached through these.
struct life_cycle {
    bool (*start_thread)(void);
    void (*catch_up_with_fork)(void);
};

struct process {
    bool constructed;  // until then thread-local storage is not final, and hooks must do nothing
    int32_t pid;
    uint32_t generation;  // grows with each fork, to tell the parent's tables from the child's
    struct record_moment start;
    long error;              // minus the reason why there is no record, once creating it has failed
    bool frames_hold_calls;  // the fast path has been open, and has counted in kept frames
    uint64_t hook_ticks;     // what the hooks add to a call, at least
    uint64_t short_call_ticks;  // LENGTH_SHORT_NS
    struct life_cycle life;

    // Each of these rules out the fast path.
    bool has_coroutines;  // a handler that switches stacks leaves another frame on top
    bool was_disabled;    // the clocks no longer run as the counter does
    bool forked_unseen;   // the thread that forked may still hold its parent's tables
};

extern struct process process __attribute__((visibility("hidden")));

// Catches up with a fork that skipped the atfork handlers, if there was one. Call it under the
// lock.
void process_notice_fork(void);

// Sets the hooks' modes for what the program is now known to use. Call it under the lock.
void process_choose_hooks(void);

// Whether this process has tried to create a record, and cannot.
bool process_has_failed(void);

void process_count_lost_call(void);

#endif
