// The hooks under the fast path's two clocks, for the calls that it turns down. `mode` is always a
// constant, so that each clock gets code with nothing of the other, and none for any option.
#include "preload/hooks.h"
#include "preload/stack/call_stack.h"

static ALWAYS_INLINE struct frame *begin_hook(enum gate_mode mode) {
    if (mode == GATE_SAMPLED) set_in_hook(thread.record, true);
    return LOAD(thread.top);
}

static ALWAYS_INLINE void end_hook(enum gate_mode mode) {
    if (mode == GATE_SAMPLED) set_in_hook(thread.record, false);
}

static ALWAYS_INLINE void enter_by_link(enum gate_mode mode, struct hook_call call) {
    struct frame *top = LOAD(thread.top);
    struct link *link = top->generation == process.generation ? fitting_link(top, &call) : NULL;
    if (link && call_stack_try_call(mode, top, call_through(link, &call))) return end_hook(mode);
    enter_generally(call.function, call.call_site, call.pc, call.sp, call.fp);
}

// Apart from the search for a kept frame, which then has no registers to save.
static NEVER_INLINE void enter_unrecalled(uintptr_t function, uintptr_t call_site, uintptr_t pc,
                                          uintptr_t sp, uintptr_t fp, enum gate_mode mode) {
    struct hook_call call = {function, call_site, pc, sp, fp};
    if (mode == GATE_SAMPLED) return enter_by_link(GATE_SAMPLED, call);
    enter_by_link(GATE_COUNTER, call);
}

static ALWAYS_INLINE void enter_in(enum gate_mode mode, struct hook_call call) {
    struct frame *top = begin_hook(mode);
    struct frame *kept = kept_frame_recall(top, &call);
    if (kept && call_stack_open_kept(mode, top, kept)) return end_hook(mode);
    enter_unrecalled(call.function, call.call_site, call.pc, call.sp, call.fp, mode);
}

void enter_plainly(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp,
                   uintptr_t fp) {
    struct hook_call call = {function, call_site, pc, sp, fp};
    uint32_t mode = LOAD(gate.mode);
    if (mode == GATE_SAMPLED) return enter_in(GATE_SAMPLED, call);
    if (mode == GATE_COUNTER) return enter_in(GATE_COUNTER, call);
    enter_generally(function, call_site, pc, sp, fp);
}

static ALWAYS_INLINE void leave_in(enum gate_mode mode, struct hook_call call) {
    struct frame *top = begin_hook(mode);
    if (top->generation == process.generation && top->link->function == call.function &&
        frame_is_left_by(top, &call) && call_stack_close(top, clock_ticks_as(mode, top->owner))) {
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
