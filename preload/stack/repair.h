// Brings a thread's open calls back in line with its machine stack, after longjmp, an exception, a
// signal or a coroutine switch. No hook runs at such a moment, so the next one has to work it out.
#ifndef CALLPROF_REPAIR_H
#define CALLPROF_REPAIR_H

#include "preload/tables/thread.h"

// A call that is beginning.
struct new_call {
    const struct site *site;
    uintptr_t return_address;
    uintptr_t address;  // of its frame
};

enum relation {
    RELATION_DIRECT,       // the top frame made the call, or has it inlined
    RELATION_INDIRECT,     // there may be uninstrumented frames in between
    RELATION_OTHER_STACK,  // the first call on a signal's or a coroutine's stack
};

// Whether a call that `top` has made before is again plainly its own. These two change nothing and
// need no guard, and say no whenever it would take one to be sure.
bool repair_needless_at_entry(const struct frame *top, const struct new_call *call);
bool repair_needless_at_exit(const struct frame *top, const struct hook_call *call);

// Whether an exit hook after inlining plainly belongs to no open call, and ends none. It is then a
// thunk's, which has no entry hook, or a throttled function's. It needs no guard either.
bool repair_needless_for_stray_exit(const struct frame *top, const struct hook_call *call);

// Leaves the new call's caller on top. Inside a guard, as is the next.
enum relation repair_at_entry(const struct new_call *call);

// Leaves the returning call on top; false when it is not among the open calls.
bool repair_at_exit(const struct hook_call *call);

#endif
