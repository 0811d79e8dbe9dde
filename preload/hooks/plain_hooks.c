// The hooks under the fast path's two clocks, for the calls that it turns down. `mode` is always a
// constant, so that each clock gets code with nothing of the other, and none for any option.
#include "preload/hooks/hooks.h"
#include "preload/stack/call_stack.h"

static ALWAYS_INLINE struct view begin_hook(enum gate_mode mode) {
    if (mode == GATE_SAMPLED) set_in_hook(thread.record, true);
    return thread_view();
}

static ALWAYS_INLINE void end_hook(enum gate_mode mode) {
    if (mode == GATE_SAMPLED) set_in_hook(thread.record, false);
}

static ALWAYS_INLINE void enter_by_link_in(enum gate_mode mode, struct hook_call call) {
    struct view view = begin_hook(mode);
    struct link *link =
        view.top->generation == process.generation ? fitting_link(view.top, &call) : NULL;
    if (link && call_stack_try_call(mode, view, call_through(link, &call))) return end_hook(mode);
    enter_generally(call.function, call.call_site, call.pc, call.sp, call.fp);
}

static NEVER_INLINE void enter_by_link(uintptr_t function, uintptr_t call_site, uintptr_t pc,
                                       uintptr_t sp, uintptr_t fp, enum gate_mode mode) {
    struct hook_call call = {function, call_site, pc, sp, fp};
    if (mode == GATE_SAMPLED) return enter_by_link_in(GATE_SAMPLED, call);
    enter_by_link_in(GATE_COUNTER, call);
}

static ALWAYS_INLINE void enter_by_frame_in(enum gate_mode mode, struct hook_call call) {
    struct view view = begin_hook(mode);
    struct frame *kept = kept_frame_recall(view.top, &call);
    if (kept && call_stack_open(mode, view, kept)) return end_hook(mode);
    enter_by_link(call.function, call.call_site, call.pc, call.sp, call.fp, mode);
}

static NEVER_INLINE void enter_by_frame(uintptr_t function, uintptr_t call_site, uintptr_t pc,
                                        uintptr_t sp, uintptr_t fp, enum gate_mode mode) {
    struct hook_call call = {function, call_site, pc, sp, fp};
    if (mode == GATE_SAMPLED) return enter_by_frame_in(GATE_SAMPLED, call);
    enter_by_frame_in(GATE_COUNTER, call);
}

// The two ways are functions apart, so that a call saves only the registers that its own needs.
void enter_plainly(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp,
                   uintptr_t fp) {
    enum gate_mode mode = LOAD(gate.mode);
    if (mode != GATE_SAMPLED && mode != GATE_COUNTER) {
        return enter_generally(function, call_site, pc, sp, fp);
    }
    if (frame_is_kept(LOAD(thread.top)))
        return enter_by_frame(function, call_site, pc, sp, fp, mode);
    enter_by_link(function, call_site, pc, sp, fp, mode);
}

static ALWAYS_INLINE void leave_in(enum gate_mode mode, struct hook_call call) {
    struct view view = begin_hook(mode);
    const struct frame *top = view.top;
    if (top->generation == process.generation && top->link->function == call.function &&
        frame_is_left_by(top, &call) && call_stack_close(view, clock_ticks_as(mode, top->owner))) {
        return end_hook(mode);
    }
    leave_generally(call.function, call.call_site, call.pc, call.sp);
}

void leave_plainly(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp) {
    struct hook_call call = {function, call_site, pc, sp, 0};
    uint32_t mode = LOAD(gate.mode);
    if (mode == GATE_SAMPLED) return leave_in(GATE_SAMPLED, call);
    if (mode == GATE_COUNTER) return leave_in(GATE_COUNTER, call);
    leave_generally(function, call_site, pc, sp);
}
