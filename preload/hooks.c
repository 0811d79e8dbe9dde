// The fast path: a call of a kind that this thread has made before. It takes no lock, makes no
// system call and writes only this thread's memory.
#include "preload/hooks.h"

#include "preload/process/clock.h"
#include "preload/stack/call_stack.h"
#include "preload/system/gate.h"
#include "preload/tables/paths.h"

// `mode` is a constant in all of these, so that each mode gets code with nothing of the others.
static ALWAYS_INLINE uint64_t ticks_in(enum gate_mode mode) {
    if (mode == GATE_COUNTER) return processor_counter();
    return mode == GATE_SAMPLED ? clock_sampled(thread.record) : clock_ticks(thread.record);
}

static ALWAYS_INLINE bool try_enter(enum gate_mode mode, struct hook_call call) {
    uint64_t state = LOAD(thread.state);
    uint32_t depth = (uint32_t)state;
    if (UNLIKELY(depth + 1 >= LOAD(thread.capacity))) return false;
    SIGNAL_FENCE();
    const struct frame *top = &thread.frames[depth];
    const struct site *caller = top->link->site;
    const struct hash_table *links = thread.links;
    struct link *link;
    HASH_TABLE_SEARCH(link, links, link_hash(call.pc, call.call_site, caller)) {
        uintptr_t address = (link->frame_from_fp ? call.fp : call.sp) + link->frame_offset;
        if (UNLIKELY(link->pc != call.pc || link->call_site != call.call_site ||
                     link->caller != caller || link->function != call.function ||
                     link->checked_gap != top->address - address + gate.epoch)) {
            continue;
        }
        struct record_path_tally *path = path_find(link, thread.open[depth].path);
        if (UNLIKELY(!path)) return false;
        uint64_t calls = mode != GATE_GENERAL || !clock_is_stopped(thread.record);
        struct frame frame = {.link = link, .sp = call.sp, .address = address};
        return call_stack_push(state, frame, path, ticks_in(mode), calls);
    }
    return false;
}

static ALWAYS_INLINE bool try_leave(enum gate_mode mode, struct hook_call call) {
    uint64_t state = LOAD(thread.state);
    SIGNAL_FENCE();
    const struct frame *top = &thread.frames[(uint32_t)state];
    // An optimized function may take down its frame first, and then jump to the hook.
    uintptr_t expected_sp = call.pc == call.call_site ? top->address : top->sp;
    if (UNLIKELY(top->link->function != call.function || call.sp != expected_sp)) return false;
    return call_stack_pop(state, ticks_in(mode));
}

static ALWAYS_INLINE void set_in_hook(bool in_hook) {
    SIGNAL_FENCE();
    STORE(thread.record->sampled.in_hook, in_hook);
    SIGNAL_FENCE();
}

static NEVER_INLINE void enter_sampled(uintptr_t function, uintptr_t call_site, uintptr_t pc,
                                       uintptr_t sp, uintptr_t fp) {
    set_in_hook(true);
    if (!try_enter(GATE_SAMPLED, (struct hook_call){function, call_site, pc, sp, fp})) {
        enter_slowly(function, call_site, pc, sp, fp);
    }
    set_in_hook(false);
}

static NEVER_INLINE void enter_generally(uintptr_t function, uintptr_t call_site, uintptr_t pc,
                                         uintptr_t sp, uintptr_t fp) {
    set_in_hook(true);
    if (!thread_is_ready() ||
        !try_enter(GATE_GENERAL, (struct hook_call){function, call_site, pc, sp, fp})) {
        enter_slowly(function, call_site, pc, sp, fp);
    }
    set_in_hook(false);
}

static NEVER_INLINE void leave_generally(uintptr_t function, uintptr_t call_site, uintptr_t pc,
                                         uintptr_t sp) {
    set_in_hook(true);
    if (!thread_is_ready() ||
        !try_leave(GATE_GENERAL, (struct hook_call){function, call_site, pc, sp, 0})) {
        leave_slowly(function, call_site, pc, sp);
    }
    set_in_hook(false);
}

static NEVER_INLINE void leave_sampled(uintptr_t function, uintptr_t call_site, uintptr_t pc,
                                       uintptr_t sp) {
    set_in_hook(true);
    if (!try_leave(GATE_SAMPLED, (struct hook_call){function, call_site, pc, sp, 0})) {
        leave_slowly(function, call_site, pc, sp);
    }
    set_in_hook(false);
}

static ALWAYS_INLINE void enter(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp,
                                uintptr_t fp) {
    uint32_t mode = LOAD(gate.mode);
    if (LIKELY(mode == GATE_COUNTER)) {
        if (try_enter(GATE_COUNTER, (struct hook_call){function, call_site, pc, sp, fp})) return;
    } else if (mode == GATE_SAMPLED) {
        return enter_sampled(function, call_site, pc, sp, fp);
    } else if (mode == GATE_GENERAL) {
        return enter_generally(function, call_site, pc, sp, fp);
    }
    enter_slowly(function, call_site, pc, sp, fp);
}

static ALWAYS_INLINE void leave(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp,
                                uintptr_t fp) {
    uint32_t mode = LOAD(gate.mode);
    if (LIKELY(mode == GATE_COUNTER)) {
        if (try_leave(GATE_COUNTER, (struct hook_call){function, call_site, pc, sp, fp})) return;
    } else if (mode == GATE_SAMPLED) {
        return leave_sampled(function, call_site, pc, sp);
    } else if (mode == GATE_GENERAL) {
        return leave_generally(function, call_site, pc, sp);
    }
    leave_slowly(function, call_site, pc, sp);
}

DEFINE_HOOK(__cyg_profile_func_enter, enter)
DEFINE_HOOK(__cyg_profile_func_exit, leave)
