// The fast path: a call whose kept frame is in the cache. It takes no lock, makes no system
// call and writes only this thread's memory.
//
// Beside a busy neighbour on the same core, its cost is its number of instructions. So whatever is
// not routine leaves by a tail call, which keeps few registers live. Counting is favoured and then
// the sampled clock, as a timed call has the counter's latency to hide in.
#include "preload/hooks/hook_entry.h"
// The line above has to come before any that defines a function.
#include "preload/counting/counting.h"
#include "preload/hooks/hooks.h"
#include "preload/stack/call_stack.h"

// Rule 3 in stack/call_stack.h says why a store is enough.
static ALWAYS_INLINE void commit(struct frame *top) {
    SIGNAL_FENCE();
    STORE(thread.top, top);
    SIGNAL_FENCE();
}

static ALWAYS_INLINE bool enter_in(enum hook_mode mode, const struct hook_call *call) {
    struct frame *top = LOAD(thread.top);
    struct record_thread *owner = top->owner;
    if (mode == MODE_SAMPLED) set_in_hook(owner, true);
    struct frame *frame = kept_frame_in_cache(top, call);
    if (UNLIKELY(!frame)) return false;
    struct record_frame *entry = frame->record;
    uint64_t now = clock_ticks_as(mode, owner);
    // Any step of the sampled clock is a long gap.
    if (mode == MODE_SAMPLED ? UNLIKELY(now != owner->last_ticks) : gap_is_long(owner, now))
        return false;
    if (mode != MODE_SAMPLED) STORE(owner->last_ticks, now);
    entry->start_ticks = now;
    frame_restack_on(frame, top);
    commit(frame);
    PUBLISH(owner->top, entry);
    processor_add(&entry->calls, 1);
    if (mode == MODE_SAMPLED) set_in_hook(owner, false);
    return true;
}

static ALWAYS_INLINE bool enter(const struct hook_call *call) {
    if (LIKELY(control.fast_mode == MODE_SAMPLED)) return enter_in(MODE_SAMPLED, call);
    SIGNAL_FENCE();
    return control.fast_mode == MODE_COUNTER && enter_in(MODE_COUNTER, call);
}

// gcc's hooks after inlining have another way to the counters.
static ALWAYS_INLINE bool enter_or_count(const struct hook_call *call) {
    if (LIKELY(control.fast_mode == MODE_COUNTING)) return hot_slots_count(call);
    SIGNAL_FENCE();
    return enter(call);
}

static ALWAYS_INLINE bool returns_from(const struct frame *top, const struct hook_call *call) {
    return LIKELY(top->function == call->function) && LIKELY(frame_is_left_by(top, call));
}

PRESERVES_REGISTERS static NEVER_INLINE void charge_for_handler(const struct frame *frame) {
    struct closing closing = closing_begin(frame);
    // Any handler that has resumed the caller since came after this call.
    closing.start_ticks = frame->record->start_ticks;
    closing_finish(closing, frame->record->resumed_ticks, CLOSED_BY_RETURN);
    set_in_hook(frame->owner, false);
}

// Most calls end with no sample in them, and so with nothing to add up.
static ALWAYS_INLINE bool leave_unsampled(const struct hook_call *call) {
    if (UNLIKELY(control.fast_mode != MODE_SAMPLED)) return false;
    struct frame *top = LOAD(thread.top);
    struct record_thread *owner = top->owner;
    set_in_hook(owner, true);
    if (!returns_from(top, call)) return false;
    const struct record_frame *entry = top->record;
    uint64_t start = entry->start_ticks;
    if (UNLIKELY(start != clock_sampled(owner))) return false;
    commit(top->caller);
    PUBLISH(owner->top, entry->caller);
    // A handler that came just before the commit may have let a sample in after all.
    if (UNLIKELY(entry->resumed_ticks > start)) {
        charge_for_handler(top);
    } else {
        set_in_hook(owner, false);
    }
    return true;
}

static ALWAYS_INLINE bool leave_timed(const struct hook_call *call) {
    if (UNLIKELY(control.fast_mode != MODE_COUNTER)) return false;
    struct frame *top = LOAD(thread.top);
    if (!returns_from(top, call)) return false;
    uint64_t now = processor_counter();
    // This covers the gap since the last hook too, which is no longer than the call.
    if (UNLIKELY(now - top->record->start_ticks > top->notable_ticks)) return false;
    struct closing closing = closing_begin(top);
    commit(top->caller);
    closing_finish(closing, later_of(now, top->record->resumed_ticks), CLOSED_BY_RETURN);
    return true;
}

static NEVER_INLINE void leave_otherwise(uintptr_t function, uintptr_t return_address, uintptr_t pc,
                                         uintptr_t sp, uintptr_t fp) {
    if (leave_timed(&(struct hook_call){function, return_address, pc, sp, fp})) return;
    if (control.fast_mode == MODE_COUNTING) return counting_leave(function, return_address, pc);
    leave_plainly(function, return_address, pc, sp);
}

DEFINE_HOOK(__cyg_profile_func_enter, enter_or_count, enter_plainly)
DEFINE_HOOK(__cyg_profile_func_exit, leave_unsampled, leave_otherwise)
__asm__(
    ".globl own_enter_hook, own_exit_hook\n.hidden own_enter_hook, own_exit_hook\n"
    ".set own_enter_hook, __cyg_profile_func_enter\n.set own_exit_hook, __cyg_profile_func_exit");

#if HAS_FENTRY_HOOKS

// The function's return address is on top of its stack, and the hook's own just below.
static ALWAYS_INLINE struct hook_call fentry_call(const uintptr_t *sp) {
    return (struct hook_call){FENTRY_FUNCTION, *sp, sp[-1], (uintptr_t)sp, 0};
}

__attribute__((aligned(64))) void fentry_enter(void) {
    const uintptr_t *sp = __builtin_dwarf_cfa();
    struct hook_call call = fentry_call(sp);
    if (UNLIKELY(!enter(&call))) fentry_enter_otherwise(sp, CALLERS_FP);
}

__attribute__((aligned(64))) void fentry_leave(void) {
    const uintptr_t *sp = __builtin_dwarf_cfa();
    struct hook_call call = fentry_call(sp);
    if (UNLIKELY(!leave_timed(&call) && !leave_unsampled(&call))) fentry_leave_otherwise(sp);
}

#endif
