// Decides which functions to retire, and which of their hook calls to patch out.
#include "preload/throttle/throttle.h"

#include "preload/hooks.h"
#include "preload/process/record.h"
#include "preload/stack/call_stack.h"
#include "preload/system/guard.h"
#include "preload/throttle/patch.h"

enum {
    CALLS_TO_JUDGE = 10000,
    SHORT_CALL_NS = 1000,
    // A patch costs about as much as this many skipped calls. The wait also lets a site show
    // whether the compiler made it serve two functions.
    SKIPS_BEFORE_PATCH = 256,
};

void throttle_note_call(struct thread_function *callee, uint64_t ticks) {
    if (clock_is_stopped(thread.record)) return;
    callee->recent_ticks += ticks;
    if (++callee->recent_calls < CALLS_TO_JUDGE) return;
    struct function *function = callee->function;
    double mean_ns =
        (double)callee->recent_ticks * clock_ns_per_tick() / (double)callee->recent_calls;
    if (!function->mark && mean_ns < SHORT_CALL_NS) {
        STORE(function->record->throttled, true);
        STORE(function->retired, true);
    }
    callee->recent_calls = callee->recent_ticks = 0;
}

void throttle_close_retired_frames(void) {
    while (!guard_depth) {
        uint64_t state = LOAD(thread.state);
        SIGNAL_FENCE();
        uint32_t depth = (uint32_t)state;
        if (!LOAD(thread.frames[depth].link->site->function->retired)) return;
        if (thread.coroutine && depth <= thread.coroutine_base) return;
        call_stack_pop(state, clock_ticks(thread.record));
    }
}

static void patch_site(struct site *site, hook_function *hook) {
    long result = site->shared ? 0 : patch_out_call(site, (uintptr_t)hook);
    if (result == -EBUSY) return;
    STORE(site->settled, true);
    if (result < 0) STORE(record->patch_error, (int32_t)-result);
    if (result == 0 && hook == __cyg_profile_func_enter) {
        patch_out_jumps(site, (uintptr_t)__cyg_profile_func_exit);
    }
}

static void count_skip(const struct hook_call *call, uint64_t epoch, hook_function *hook) {
    struct site *site = site_find(call->pc, call->function, epoch);
    if (site && (LOAD(site->settled) || COUNT(site->skips) < SKIPS_BEFORE_PATCH)) return;
    if (guard_depth || LOAD(record->shortages)) return;
    GUARD();
    if (site) {
        patch_site(site, hook);
    } else {
        site_resolve(call->pc, call->function);
    }
}

static bool skips(const struct hook_call *call, hook_function *hook) {
    uint64_t epoch = modules_epoch();
    const struct function *function = function_find(call->function, epoch);
    if (!function || !LOAD(function->retired)) return false;
    // After a jump to the hook, the return address is the function's own and tells of no site.
    if (call->pc != call->call_site) count_skip(call, epoch, hook);
    return true;
}

bool throttle_skips_entry(const struct hook_call *call) {
    return skips(call, __cyg_profile_func_enter);
}

bool throttle_skips_exit(const struct hook_call *call) {
    return skips(call, __cyg_profile_func_exit);
}
