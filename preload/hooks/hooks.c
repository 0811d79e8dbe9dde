// The fast path: a call whose kept frame is found at a glance. It takes no lock, makes no system
// call and writes only this thread's memory.
//
// Beside a busy neighbour on the same core, its cost is its number of instructions. So whatever is
// not routine leaves by a tail call, which keeps few registers live. The sampled clock is favoured,
// as a timed call has the counter's latency to hide in.
#include "preload/hooks/hook_entry.h"
// The line above has to come before any that defines a function.
#include "preload/hooks/hooks.h"
#include "preload/stack/call_stack.h"

// A store is enough between kept frames, with no coroutines about: a handler that returns has then
// left the same one on top. thread_make_ready sees to a handler that forked.
static ALWAYS_INLINE void commit(struct frame *top) {
    SIGNAL_FENCE();
    STORE(thread.top, top);
    SIGNAL_FENCE();
}

static ALWAYS_INLINE bool enter_in(enum gate_mode mode, const struct hook_call *call) {
    struct frame *top = LOAD(thread.top);
    struct record_thread *owner = thread.record;
    if (mode == GATE_SAMPLED) set_in_hook(owner, true);
    struct frame *frame = kept_frame_glance(top, call);
    if (UNLIKELY(!frame)) return false;
    struct record_frame *twin = frame->twin;
    twin->start_ticks = clock_ticks_as(mode, owner);
    frame_restack_on(frame, top);
    commit(frame);
    PUBLISH(owner->top, twin);
    processor_add(&twin->calls, 1);
    if (mode == GATE_SAMPLED) set_in_hook(owner, false);
    return true;
}

static ALWAYS_INLINE bool enter(const struct hook_call *call) {
    if (LIKELY(gate.fast_mode == GATE_SAMPLED)) return enter_in(GATE_SAMPLED, call);
    SIGNAL_FENCE();
    return gate.fast_mode == GATE_COUNTER && enter_in(GATE_COUNTER, call);
}

static ALWAYS_INLINE bool returns_from(const struct frame *top, const struct hook_call *call) {
    return LIKELY(top->function == call->function) && LIKELY(frame_is_left_by(top, call));
}

static NEVER_INLINE void charge_for_handler(const struct frame *frame) {
    struct bill bill = call_stack_bill(frame);
    // Any handler that has resumed the caller since came after this call.
    bill.start_ticks = frame->twin->start_ticks;
    call_stack_charge(bill, frame->twin->resumed_ticks);
    set_in_hook(frame->owner, false);
}

// Most calls end with no sample in them, and so with nothing to add up.
static ALWAYS_INLINE bool leave_unsampled(const struct hook_call *call) {
    if (UNLIKELY(gate.fast_mode != GATE_SAMPLED)) return false;
    struct frame *top = LOAD(thread.top);
    struct record_thread *owner = thread.record;
    set_in_hook(owner, true);
    if (!returns_from(top, call)) return false;
    const struct record_frame *twin = top->twin;
    uint64_t start = twin->start_ticks;
    if (UNLIKELY(start != clock_sampled(owner))) return false;
    commit(top->caller);
    PUBLISH(owner->top, twin->caller);
    // A handler that came just before the commit may have let a sample in after all.
    if (UNLIKELY(twin->resumed_ticks > start)) {
        charge_for_handler(top);
    } else {
        set_in_hook(owner, false);
    }
    return true;
}

static NEVER_INLINE void leave_timed(uintptr_t function, uintptr_t call_site, uintptr_t pc,
                                     uintptr_t sp, uintptr_t fp) {
    struct hook_call call = {function, call_site, pc, sp, fp};
    if (UNLIKELY(gate.fast_mode != GATE_COUNTER)) return leave_plainly(function, call_site, pc, sp);
    struct frame *top = LOAD(thread.top);
    if (!returns_from(top, &call)) return leave_plainly(function, call_site, pc, sp);
    uint64_t now = processor_counter();
    struct bill bill = call_stack_bill(top);
    commit(top->caller);
    call_stack_charge(bill, later_of(now, top->twin->resumed_ticks));
}

DEFINE_HOOK(__cyg_profile_func_enter, enter, enter_plainly)
DEFINE_HOOK(__cyg_profile_func_exit, leave_unsampled, leave_timed)
