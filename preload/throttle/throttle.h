// Retires functions: those that prove hot and short under --throttle, and from the start those that
// --only leaves out. A retired function's hooks do nothing, so its time falls to its caller.
#ifndef CALLPROF_THROTTLE_H
#define CALLPROF_THROTTLE_H

#include "preload/tables/thread.h"

// Whether this hook call is a retired function's, and so is done with.
bool throttle_skips_entry(const struct hook_call *call);
bool throttle_skips_exit(const struct hook_call *call);

// Weighs a call that has just ended.
void throttle_note_call(struct thread_function *callee, uint64_t ticks);

// A function can be retired while it has frames open, whose exit hooks may then never run.
void throttle_close_retired_frames(void);

#endif
