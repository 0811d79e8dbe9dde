// The hooks for every clock and option. Like the faster ones, they handle only calls of a kind that
// the thread has made before, and need no guard to record one.
#include "preload/counting/counting.h"
#include "preload/hooks/hooks.h"
#include "preload/process/process.h"
#include "preload/sections/chosen_calls.h"
#include "preload/stack/call_stack.h"
#include "preload/throttle/throttle.h"

static ALWAYS_INLINE bool try_enter(const struct hook_call *call) {
    struct stack_state state = thread_stack_state();
    struct frame *kept = kept_frame_search(state.top, call);
    struct link *link = kept ? kept->link : checked_link(state.top, call);
    if (!link) return false;
    const struct function *function = link->callee->function;
    if (LOAD(function->throttled) || (function->choice && chosen_call_begins(function->choice)))
        return false;
    if (kept) return call_stack_open(MODE_GENERAL, state, kept);
    return call_stack_try_call(MODE_GENERAL, state, call_through(link, call));
}

static ALWAYS_INLINE bool try_leave(const struct hook_call *call) {
    struct stack_state state = thread_stack_state();
    const struct frame *top = state.top;
    return top->link->function == call->function && frame_is_left_by(top, call) &&
           !chosen_call_ends(top->depth) && throttle_close(state);
}

// False when the thread has no tables yet, which is for the slow path to see to.
static ALWAYS_INLINE bool begin_hook(void) {
    if (!thread_is_ready()) return false;
    set_in_hook(thread.record, true);
    if (throttle_top_is_throttled()) throttle_close_throttled_frames();
    return true;
}

static ALWAYS_INLINE void end_hook(void) {
    if (thread_is_ready()) set_in_hook(thread.record, false);
}

static NEVER_INLINE void enter_otherwise(uintptr_t function, uintptr_t return_address, uintptr_t pc,
                                         uintptr_t sp, uintptr_t fp) {
    struct hook_call call = {function, return_address, pc, sp, fp};
    if (!(thread_is_ready() && settings_may_throttle() && throttle_skips_entry(&call))) {
        enter_slowly(function, return_address, pc, sp, fp);
    }
    end_hook();
}

void enter_generally(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp,
                     uintptr_t fp) {
    if (!LOAD(process.constructed)) return;
    if (settings.clock == RECORD_CLOCK_FAST) return counting_enter(function, return_address, pc);
    struct hook_call call = {function, return_address, pc, sp, fp};
    if (!begin_hook() || !try_enter(&call))
        return enter_otherwise(function, return_address, pc, sp, fp);
    end_hook();
}

// The caller may have been throttled meanwhile, and be about to return with no hook.
static ALWAYS_INLINE void end_exit_hook(void) {
    if (throttle_top_is_throttled() && thread_is_ready()) throttle_close_throttled_frames();
    end_hook();
}

static NEVER_INLINE void leave_otherwise(uintptr_t function, uintptr_t return_address, uintptr_t pc,
                                         uintptr_t sp) {
    struct hook_call call = {function, return_address, pc, sp, 0};
    if (!(thread_is_ready() && settings_may_throttle() && throttle_skips_exit(&call))) {
        leave_slowly(function, return_address, pc, sp);
    }
    end_exit_hook();
}

void leave_generally(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp) {
    if (!LOAD(process.constructed)) return;
    if (settings.clock == RECORD_CLOCK_FAST) return counting_leave(function, return_address, pc);
    struct hook_call call = {function, return_address, pc, sp, 0};
    if (!begin_hook() || !try_leave(&call))
        return leave_otherwise(function, return_address, pc, sp);
    end_exit_hook();
}
