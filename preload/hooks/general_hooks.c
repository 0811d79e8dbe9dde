// The hooks for every clock and option. Like the faster ones, they handle only calls of a kind that
// the thread has made before, and need no guard to record one.
#include "preload/hooks/hooks.h"
#include "preload/process/process.h"
#include "preload/sections/marked_calls.h"
#include "preload/stack/call_stack.h"
#include "preload/throttle/throttle.h"

static ALWAYS_INLINE bool try_enter(const struct hook_call *call) {
    struct view view = thread_view();
    struct frame *kept = kept_frame_recall(view.top, call);
    struct link *link = kept ? kept->link : fitting_link(view.top, call);
    if (!link) return false;
    const struct function *function = link->callee->function;
    if (LOAD(function->retired) || (function->mark && marked_call_begins(function->mark)))
        return false;
    if (kept) return call_stack_open(GATE_GENERAL, view, kept);
    return call_stack_try_call(GATE_GENERAL, view, call_through(link, call));
}

static ALWAYS_INLINE bool try_leave(const struct hook_call *call) {
    struct view view = thread_view();
    const struct frame *top = view.top;
    return top->link->function == call->function && frame_is_left_by(top, call) &&
           !marked_call_ends(top->depth) && throttle_close(view);
}

// False when the thread has no tables yet, which is for the slow path to see to.
static ALWAYS_INLINE bool begin_hook(void) {
    if (!thread_is_ready()) return false;
    set_in_hook(thread.record, true);
    if (throttle_top_is_retired()) throttle_close_retired_frames();
    return true;
}

static ALWAYS_INLINE void end_hook(void) {
    if (thread_is_ready()) set_in_hook(thread.record, false);
}

static NEVER_INLINE void enter_otherwise(uintptr_t function, uintptr_t call_site, uintptr_t pc,
                                         uintptr_t sp, uintptr_t fp) {
    struct hook_call call = {function, call_site, pc, sp, fp};
    if (!(thread_is_ready() && settings_retire() && throttle_skips_entry(&call))) {
        enter_slowly(function, call_site, pc, sp, fp);
    }
    end_hook();
}

void enter_generally(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp,
                     uintptr_t fp) {
    if (!LOAD(process.constructed)) return;
    struct hook_call call = {function, call_site, pc, sp, fp};
    if (!begin_hook() || !try_enter(&call)) return enter_otherwise(function, call_site, pc, sp, fp);
    end_hook();
}

// The caller may have been retired meanwhile, and be about to return with no hook.
static ALWAYS_INLINE void end_exit_hook(void) {
    if (throttle_top_is_retired() && thread_is_ready()) throttle_close_retired_frames();
    end_hook();
}

static NEVER_INLINE void leave_otherwise(uintptr_t function, uintptr_t call_site, uintptr_t pc,
                                         uintptr_t sp) {
    struct hook_call call = {function, call_site, pc, sp, 0};
    if (!(thread_is_ready() && settings_retire() && throttle_skips_exit(&call))) {
        leave_slowly(function, call_site, pc, sp);
    }
    end_exit_hook();
}

void leave_generally(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp) {
    if (!LOAD(process.constructed)) return;
    struct hook_call call = {function, call_site, pc, sp, 0};
    if (!begin_hook() || !try_leave(&call)) return leave_otherwise(function, call_site, pc, sp);
    end_exit_hook();
}
