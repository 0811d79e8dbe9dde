// Retires functions: those that prove hot and short under --throttle, and from the start those that
// --only leaves out. A retired function's hooks do nothing, so its time falls to its caller.
#ifndef CALLPROF_THROTTLE_H
#define CALLPROF_THROTTLE_H

#include "preload/process/settings.h"
#include "preload/tables/thread.h"

// Whether this hook call is a retired function's, and so is done with.
bool throttle_skips_entry(const struct hook_call *call);
bool throttle_skips_exit(const struct hook_call *call);

// call_stack_pop under any clock, after which --throttle weighs the call.
bool throttle_pop(uint64_t state);

// A function can be retired while it has frames open, whose exit hooks may then never run.
static ALWAYS_INLINE bool throttle_top_is_retired(void) {
    uint32_t depth = thread_depth();
    SIGNAL_FENCE();
    return settings.throttle && LOAD(thread.frames[depth].link->site->function->retired);
}

void throttle_close_retired_frames(void);

#endif
