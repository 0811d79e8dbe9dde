// The hooks under the fast path's two clocks, for the calls that it turns down. `mode` is always a
// constant, so that each clock gets code with nothing of the other, and none for any option.
// Without this path such calls cost 15% to 45% more.
#include "preload/hooks/hooks.h"
#include "preload/stack/call_stack.h"

static ALWAYS_INLINE struct stack_state begin_hook(enum hook_mode mode) {
    if (mode == MODE_SAMPLED) set_in_hook(thread.record, true);
    return thread_stack_state();
}

static ALWAYS_INLINE void end_hook(enum hook_mode mode) {
    if (mode == MODE_SAMPLED) set_in_hook(thread.record, false);
}

static ALWAYS_INLINE void enter_by_link_in(enum hook_mode mode, struct hook_call call) {
    struct stack_state state = begin_hook(mode);
    struct link *link =
        state.top->generation == process.generation ? checked_link(state.top, &call) : NULL;
    if (link && call_stack_try_call(mode, state, call_through(link, &call))) return end_hook(mode);
    enter_generally(call.function, call.return_address, call.pc, call.sp, call.fp);
}

static NEVER_INLINE void enter_by_link(uintptr_t function, uintptr_t return_address, uintptr_t pc,
                                       uintptr_t sp, uintptr_t fp, enum hook_mode mode) {
    struct hook_call call = {function, return_address, pc, sp, fp};
    if (mode == MODE_SAMPLED) return enter_by_link_in(MODE_SAMPLED, call);
    enter_by_link_in(MODE_COUNTER, call);
}

static ALWAYS_INLINE void enter_by_frame_in(enum hook_mode mode, struct hook_call call) {
    struct stack_state state = begin_hook(mode);
    struct frame *kept = kept_frame_search(state.top, &call);
    if (kept && call_stack_open(mode, state, kept)) return end_hook(mode);
    enter_by_link(call.function, call.return_address, call.pc, call.sp, call.fp, mode);
}

static NEVER_INLINE void enter_by_frame(uintptr_t function, uintptr_t return_address, uintptr_t pc,
                                        uintptr_t sp, uintptr_t fp, enum hook_mode mode) {
    struct hook_call call = {function, return_address, pc, sp, fp};
    if (mode == MODE_SAMPLED) return enter_by_frame_in(MODE_SAMPLED, call);
    enter_by_frame_in(MODE_COUNTER, call);
}

// The two ways are functions apart, so that a call saves only the registers that its own needs.
void enter_plainly(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp,
                   uintptr_t fp) {
    enum hook_mode mode = LOAD(control.mode);
    if (mode != MODE_SAMPLED && mode != MODE_COUNTER) {
        return enter_generally(function, return_address, pc, sp, fp);
    }
    if (frame_is_kept(LOAD(thread.top)))
        return enter_by_frame(function, return_address, pc, sp, fp, mode);
    enter_by_link(function, return_address, pc, sp, fp, mode);
}

static ALWAYS_INLINE void leave_in(enum hook_mode mode, struct hook_call call) {
    struct stack_state state = begin_hook(mode);
    const struct frame *top = state.top;
    if (top->generation == process.generation && top->link->function == call.function &&
        frame_is_left_by(top, &call) &&
        call_stack_close(state, waits_hook_ticks(mode, top), CLOSED_BY_RETURN)) {
        return end_hook(mode);
    }
    leave_generally(call.function, call.return_address, call.pc, call.sp);
}

void leave_plainly(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp) {
    struct hook_call call = {function, return_address, pc, sp, 0};
    uint32_t mode = LOAD(control.mode);
    if (mode == MODE_SAMPLED) return leave_in(MODE_SAMPLED, call);
    if (mode == MODE_COUNTER) return leave_in(MODE_COUNTER, call);
    leave_generally(function, return_address, pc, sp);
}
