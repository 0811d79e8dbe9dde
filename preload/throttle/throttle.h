// Throttles functions: those that prove hot and short under --throttle, and from the start those
// that --only leaves out. A throttled function's hooks do nothing, so its time falls to its caller.
#ifndef CALLPROF_THROTTLE_H
#define CALLPROF_THROTTLE_H

#include "preload/process/settings.h"
#include "preload/stack/call_stack.h"

// Whether this hook call is a throttled function's, and so is done with.
bool throttle_skips_entry(const struct hook_call *call);
bool throttle_skips_exit(const struct hook_call *call);

// Throttles the function if its calls, of which this is the latest, have proved many and short.
void throttle_weigh_call(struct thread_function *callee, uint64_t start, uint64_t now,
                         bool is_recursive);

// Closes the top call, which is returning, and lets --throttle weigh it.
static ALWAYS_INLINE bool throttle_close(struct stack_state state) {
    const struct frame *top = state.top;
    struct thread_function *callee = top->link->callee;
    uint64_t start = top->record->start_ticks;
    bool is_recursive = top->tally != &top->link->edge->tallies[RECORD_PRIMITIVE];
    uint64_t now = waits_hook_ticks(MODE_GENERAL, top);
    if (!call_stack_close(state, now, CLOSED_BY_RETURN)) return false;
    if (settings.throttle) throttle_weigh_call(callee, start, now, is_recursive);
    return true;
}

// A function can be throttled while it has frames open, whose exit hooks may then never run.
static ALWAYS_INLINE bool throttle_top_is_throttled(void) {
    return settings.throttle && LOAD(LOAD(thread.top)->link->site->function->throttled);
}

void throttle_close_throttled_frames(void);

#endif
