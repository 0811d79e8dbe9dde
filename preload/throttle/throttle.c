// Decides which functions to throttle, and which of their hook calls to patch out.
#include "preload/throttle/throttle.h"

#include "preload/process/record.h"
#include "preload/stack/call_stack.h"
#include "preload/stack/repair.h"
#include "preload/system/vectors.h"
#include "preload/throttle/patch.h"
#include "preload/unwind/unwind_entry.h"

enum {
    CALLS_TO_JUDGE = 10000,
    // Every hot function is timed that often before it goes, which adds up in a program that has
    // hundreds. Once it shows itself to be one, the rest are judged sooner.
    MANY_FUNCTIONS = 32,
    CALLS_TO_JUDGE_AMONG_MANY = 1500,
    SHORT_CALL_NS = 1000,
    SHORT_CALL_HOOKS = 2,
    // A patch costs about as much as this many skipped calls. The wait also lets a site show
    // whether the compiler made it serve two functions.
    SKIPS_BEFORE_PATCH = 256,
};

static uint32_t throttled_count;

// How long the function was open during its recent calls, or more. Their sum counts the time of a
// recursive call once for each level. The time since the first of them counts what ran in between,
// but from that the hooks' own cost can be taken, which under the CPU clock is most of it.
static uint64_t recent_open_ticks(const struct recent_calls *recent, uint64_t now) {
    uint64_t hook_ticks = (thread.weighed_calls - recent->weighed_before) * process.hook_ticks;
    if (!recent->recursed) return recent->ticks;
    return lesser_of(recent->ticks, excess_of(now - recent->since_ticks, hook_ticks));
}

// Where hooks are slow, a longer call is not worth them either.
static bool prove_short(const struct recent_calls *recent, uint64_t now) {
    uint64_t limit = later_of(clock_ticks_in(recent->count * SHORT_CALL_NS),
                              recent->count * SHORT_CALL_HOOKS * process.hook_ticks);
    return recent_open_ticks(recent, now) < limit;
}

void throttle_weigh_call(struct thread_function *callee, uint64_t start, uint64_t now,
                         bool is_recursive) {
    if (clock_is_stopped(thread.record)) return;
    struct recent_calls *recent = &callee->recent;
    if (!recent->count)
        *recent =
            (struct recent_calls){.since_ticks = start, .weighed_before = thread.weighed_calls};
    thread.weighed_calls++;
    recent->ticks += now - start;
    recent->recursed |= is_recursive;
    bool among_many = LOAD(throttled_count) >= MANY_FUNCTIONS;
    if (++recent->count < (among_many ? CALLS_TO_JUDGE_AMONG_MANY : CALLS_TO_JUDGE)) return;
    struct function *function = callee->function;
    // A namesake's exit hook, once its entry is skipped, could be taken for the other's.
    if (!function->choice && !LOAD(function->has_namesake) && prove_short(recent, now)) {
        STORE(function->record->throttled, true);
        STORE(function->throttled, true);
        COUNT(throttled_count);
    }
    recent->count = 0;
}

void throttle_close_throttled_frames(void) {
    while (!guard_depth) {
        struct stack_state state = thread_stack_state();
        const struct frame *top = state.top;
        if (!LOAD(top->link->site->function->throttled)) return;
        if (thread.coroutine && top->depth <= thread.coroutine_base) return;
        // It may have returned long ago, unseen. What came after the last hook is its caller's.
        call_stack_close(state, LOAD(top->owner->last_ticks), CLOSED_BY_THROTTLING);
    }
}

static void patch_site(struct site *site, uint64_t epoch, hook_function *hook) {
    bool is_fentry = site->hook_argument == FENTRY_FUNCTION;
    long result = site->shared ? 0
                  : is_fentry  ? patch_out_fentry_calls(site)
                               : patch_out_call(site, (uintptr_t)hook);
    if (result == -EBUSY) return;
    STORE(site->settled_epoch, epoch);
    STORE(site->skips, 0);
    if (result < 0) STORE(record->patch_error, (int32_t)-result);
    if (result == 0 && !is_fentry && hook == own_enter_hook) {
        patch_out_jumps(site, (uintptr_t)own_exit_hook);
    }
}

// With few functions recorded, the next hook that is not skipped can be long in coming.
static void close_skipped_frames(const struct site *site, const struct hook_call *call,
                                 hook_function *hook) {
    const struct frame *top = LOAD(thread.top);
    bool entering = hook == own_enter_hook;
    struct new_call new_call = {
        site, call->return_address,
        entering ? frame_rule_address(&site->rule, call->sp, call->fp) : call->sp};
    bool inlined = entering && call->function != FENTRY_FUNCTION &&
                   top->address == new_call.address &&
                   top->link->return_address == call->return_address;
    if (top->address > new_call.address || inlined || guard_depth) return;
    GUARD_IN_HOOK(call->function);
    if (entering) {
        repair_at_entry(&new_call);
    } else {
        repair_at_exit(call);
    }
}

static bool may_change_tables(void) {
    return !guard_depth && !LOAD(record->shortages);
}

static void count_skip(struct site *site, const struct hook_call *call, hook_function *hook) {
    if (settings.only) close_skipped_frames(site, call, hook);
    uint64_t epoch = LOAD(site->epoch);
    if (LOAD(site->settled_epoch) == epoch || COUNT(site->skips) < SKIPS_BEFORE_PATCH ||
        !may_change_tables())
        return;
    GUARD_IN_HOOK(call->function);
    patch_site(site, epoch, hook);
}

static bool is_throttled(const struct function *function) {
    return function && LOAD(function->throttled);
}

// Only the site tells for sure which function runs: see tables/interposition.h.
static bool skips(const struct hook_call *call, hook_function *hook) {
    uint64_t epoch = modules_epoch();
    // After a jump to the hook, the return address is the function's own and tells of no site.
    bool jumped = call->function != FENTRY_FUNCTION && call->pc == call->return_address;
    struct site *site = jumped ? NULL : site_find(call->pc, call->function, epoch);
    if (!site) {
        if (!is_throttled(function_find(call->function, epoch))) return false;
        if (jumped || !may_change_tables()) return true;
        GUARD_IN_HOOK(call->function);
        site = site_resolve(call->pc, call->function);
        if (!site) return true;
    }
    if (!is_throttled(site->function)) return false;
    count_skip(site, call, hook);
    return true;
}

bool throttle_skips_entry(const struct hook_call *call) {
    return skips(call, own_enter_hook);
}

#if HAS_FENTRY_HOOKS
// For the exit hooks after inlining that did not go with their entry hook. They have no sites, so
// now and then one looks its function up.
static void patch_stray_exit(uintptr_t pc) {
    enum { EXITS_BETWEEN_LOOKS = 1021 };  // a prime, so that a loop brings each exit up in turn
    static __thread uint32_t exits;
    if (++exits % EXITS_BETWEEN_LOOKS || !may_change_tables() || LOAD(record->patch_error)) return;
    GUARD_IN_HOOK(FENTRY_FUNCTION);
    LOCK();
    struct site site = {.pc = pc, .module = module_at(pc)};
    struct unwind_entry code;
    if (site.module && unwind_entry_find(site.module->unwind_table, pc, &code) &&
        is_throttled(function_find(code.start, modules_epoch()))) {
        patch_out_call(&site, (uintptr_t)fentry_leave);
    }
}
#endif

bool throttle_skips_exit(const struct hook_call *call) {
#if HAS_FENTRY_HOOKS
    if (call->function == FENTRY_FUNCTION) patch_stray_exit(call->pc);
#endif
    return skips(call, own_exit_hook);
}
