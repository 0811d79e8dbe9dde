// The fast path: a call of a kind that this thread has made before. It takes no lock, makes no
// system call and writes only this thread's memory.
//
// Whatever is not routine leaves by a tail call, so that the routine case keeps few registers live.
// `mode` is always a constant, and each mode gets code with nothing of the other.
//
// Where speculative store bypass is off, as on many virtual machines, no load runs until every
// earlier store knows its address. The cost is then the chain of loads that leads to the link's
// counters, so that chain is kept short, and `owner` is read once, ahead of it.
#include "preload/hooks.h"

#include "preload/process/clock.h"
#include "preload/stack/call_stack.h"
#include "preload/system/gate.h"
#include "preload/tables/paths.h"

static ALWAYS_INLINE uint64_t ticks_in(enum gate_mode mode, const struct record_thread *owner) {
    return mode == GATE_SAMPLED ? clock_sampled(owner) : processor_counter();
}

static ALWAYS_INLINE void enter_in(enum gate_mode mode, struct hook_call call) {
    struct record_thread *owner = thread.record;
    uint64_t state = LOAD(thread.state);
    struct link *link = LOAD(*link_cache_slot(&thread.link_cache, call.pc, call.call_site));
    if (mode == GATE_SAMPLED) set_in_hook(owner, true);
    if (UNLIKELY(!link || !link_has_key(link, &call))) {
        return enter_generally(call.function, call.call_site, call.pc, call.sp, call.fp);
    }
    struct frame frame = {.link = link, .sp = call.sp, .address = link_frame_address(link, &call)};
    uint32_t depth = (uint32_t)state;
    if (UNLIKELY(!call_stack_has_room(depth) ||
                 !link_fits(link, frame.address, &thread.frames[depth]))) {
        // The key is read again so that it need not be kept in registers.
        return enter_generally(LOAD(link->function), LOAD(link->call_site), LOAD(link->pc), call.sp,
                               call.fp);
    }
    struct record_path_tally *path = path_recall(link, thread.open[depth].path);
    if (UNLIKELY(!path)) return enter_through(link, frame.sp, frame.address, state);
    if (UNLIKELY(!call_stack_push(owner, state, frame, path, ticks_in(mode, owner), 1))) {
        return enter_through(link, frame.sp, frame.address, state);
    }
    if (mode == GATE_SAMPLED) set_in_hook(owner, false);
}

static ALWAYS_INLINE void leave_in(enum gate_mode mode, struct hook_call call) {
    struct record_thread *owner = thread.record;
    if (mode == GATE_SAMPLED) set_in_hook(owner, true);
    uint64_t state = LOAD(thread.state);
    bool closed = call_stack_top_is(state, &call) &&
                  (mode == GATE_SAMPLED ? call_stack_drop(state, owner)
                                        : call_stack_pop(state, processor_counter()));
    if (UNLIKELY(!closed)) return leave_generally(call.function, call.call_site, call.pc, call.sp);
    if (mode == GATE_SAMPLED) set_in_hook(owner, false);
}

// The sampled clock is favoured in these two, as a timed call has the counter's latency to hide in.
static ALWAYS_INLINE void enter(struct hook_call call) {
    uint32_t mode = LOAD(gate.mode);
    if (LIKELY(mode == GATE_SAMPLED)) return enter_in(GATE_SAMPLED, call);
    if (mode == GATE_COUNTER) return enter_in(GATE_COUNTER, call);
    enter_generally(call.function, call.call_site, call.pc, call.sp, call.fp);
}

static NEVER_INLINE void leave_timed(uintptr_t function, uintptr_t call_site, uintptr_t pc,
                                     uintptr_t sp) {
    if (UNLIKELY(LOAD(gate.mode) != GATE_COUNTER))
        return leave_generally(function, call_site, pc, sp);
    leave_in(GATE_COUNTER, (struct hook_call){function, call_site, pc, sp, 0});
}

static ALWAYS_INLINE void leave(struct hook_call call) {
    if (LIKELY(LOAD(gate.mode) == GATE_SAMPLED)) return leave_in(GATE_SAMPLED, call);
    leave_timed(call.function, call.call_site, call.pc, call.sp);
}

DEFINE_HOOK(__cyg_profile_func_enter, enter, WITH_FP)
DEFINE_HOOK(__cyg_profile_func_exit, leave, WITHOUT_FP)
