// The library's life in one process: the constructor, the first call, and forks.
#ifndef CALLPROF_PROCESS_H
#define CALLPROF_PROCESS_H

#include "preload/shared/record_layout.h"

struct process {
    bool constructed;  // until then thread-local storage is not final, and hooks must do nothing
    int32_t pid;
    uint32_t generation;  // grows with each fork, to tell the parent's tables from the child's
    struct record_moment start;
    long error;  // minus the reason why there is no record, once creating it has failed
    int seccomp_mode;
    bool frames_hold_calls;  // the fast path has been open, and has counted in kept frames
};

extern struct process process __attribute__((visibility("hidden")));

// Creates the record and opens the gate, unless that is done. False when this process cannot
// record. Call it inside a guard.
bool process_start_recording(void);

// Catches up with a fork that skipped the atfork handlers, if there was one. Call it under the
// lock.
void process_notice_fork(void);

// Sets the gate's modes for what the program is now known to use. Call it under the lock.
void process_choose_hooks(void);

// Whether this process has tried to create a record, and cannot.
bool process_has_failed(void);

void process_count_lost_call(void);

#endif
