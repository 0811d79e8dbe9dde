// Counts the first call of its kind in an epoch, and passes over those made while disabled.
#include "preload/counting/counting.h"
#include "preload/system/vectors.h"
#include "preload/tables/thread.h"

enum { CALLS_TO_SKIP_AFTER_SHORTAGE = 1000 };

static NEVER_INLINE const struct counter *resolve_guarded(const struct hook_call *call) {
    GUARD_IN_HOOK(call->function);
    const struct counter *counter = thread_make_ready() ? counter_resolve(call) : NULL;
    // Inside the guard, as a handler that forks would leave this the parent's counter.
    if (counter && !LOAD(control.counting_off)) processor_add(counter->calls, 1);
    return counter;
}

// A call gets its counter even while recording is disabled. The reader learns from it that an
// inlined function has hooks, and so is the caller of what it calls later.
void counting_enter(uintptr_t function, uintptr_t return_address, uintptr_t pc) {
    struct hook_call call = {.function = function, .return_address = return_address, .pc = pc};
    const struct counter *counter = counter_find(&call, LOAD(control.epoch));
    if (counter) {
        if (!LOAD(control.counting_off)) processor_add(counter->calls, 1);
        return;
    }
    if (!LOAD(process.constructed) || process_has_failed()) return;
    if (!guard_depth && !thread.calls_to_skip) {
        if (resolve_guarded(&call)) return;
        thread.calls_to_skip = CALLS_TO_SKIP_AFTER_SHORTAGE;
    }
    if (thread.calls_to_skip) thread.calls_to_skip--;
    if (!LOAD(control.counting_off)) process_count_lost_call();
}
