// The calls that all faster paths turn down: the first of their kind, and those that follow a jump.
#include "preload/hooks/hooks.h"
#include "preload/process/clock.h"
#include "preload/process/process.h"
#include "preload/sections/boundary.h"
#include "preload/sections/chosen_calls.h"
#include "preload/stack/call_stack.h"
#include "preload/stack/repair.h"
#include "preload/stack/saved_stack.h"
#include "preload/stack/unknown_stacks.h"
#include "preload/system/vectors.h"
#include "preload/throttle/throttle.h"

enum { CALLS_TO_SKIP_AFTER_SHORTAGE = 1000 };

static struct new_call describe(const struct site *site, const struct hook_call *call) {
    uintptr_t address = frame_rule_address(&site->rule, call->sp, call->fp);
    return (struct new_call){
        .site = site, .return_address = call->return_address, .address = address};
}

// Lets the faster paths take the next call that looks just like this one.
static void note_checked(struct link *link, const struct frame *top, uintptr_t address,
                         uint64_t epoch) {
    if (!epoch || link->site->rule.base == FRAME_STORED_AT_FP) return;
    STORE(link->checked_gap, top->address - address + epoch);
}

// A known link at a new distance, as under alloca or qsort, is common enough to be spared a guard.
static bool enter_known(const struct hook_call *call) {
    uint64_t epoch = modules_epoch();
    struct stack_state state = thread_stack_state();
    const struct frame *top = state.top;
    const struct site *site = site_find(call->pc, call->function, epoch);
    if (!site || chosen_call_begins(site->function->choice)) return false;
    struct link *link = link_find(top->link->site, site, call->return_address);
    struct new_call new_call = describe(site, call);
    if (!link || !repair_needless_at_entry(top, &new_call)) return false;
    note_checked(link, top, new_call.address, epoch);
    return call_stack_try_call(MODE_GENERAL, state,
                               (struct call){link, call->sp, new_call.address});
}

static bool enter_guarded(const struct hook_call *call) {
    GUARD_IN_HOOK(call->function);
    if (!thread_make_ready()) return false;
    uint64_t epoch = modules_epoch();
    const struct site *site = site_resolve(call->pc, call->function);
    if (!site) return false;
    struct new_call new_call = describe(site, call);
    enum relation relation = repair_at_entry(&new_call);
    if (LOAD(site->function->throttled)) return true;

    const struct frame *top = thread.top;
    struct record_edge *new_edge = NULL;
    struct link *link = link_resolve(top->link->site, site, call->return_address, &new_edge);
    if (!link) return false;
    if (new_edge && relation != RELATION_DIRECT) {
        PUBLISH(new_edge->saved_stack, saved_stack_take(&new_call, call->fp, relation));
    }
    boundary_prepare();
    if (relation != RELATION_OTHER_STACK) note_checked(link, top, new_call.address, epoch);
    struct frame *frame = call_stack_prepare((struct call){link, call->sp, new_call.address});
    if (!frame) return false;
    chosen_call_begin(site->function->choice, frame->depth);
    return call_stack_open(MODE_GENERAL, thread_stack_state(), frame);
}

void enter_slowly(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp,
                  uintptr_t fp) {
    if (process_has_failed()) return;
    struct hook_call call = {function, return_address, pc, sp, fp};
    if (!guard_depth && thread_is_ready() && enter_known(&call)) return;
    if (!guard_depth && !thread.calls_to_skip) {
        if (enter_guarded(&call)) return;
        thread.calls_to_skip = CALLS_TO_SKIP_AFTER_SHORTAGE;
    }
    if (thread.calls_to_skip) thread.calls_to_skip--;
    process_count_lost_call();
}

static bool leave_known(const struct hook_call *call) {
    struct stack_state state = thread_stack_state();
    const struct frame *top = state.top;
    if (call->function == FENTRY_FUNCTION) return repair_needless_for_stray_exit(top, call);
    return !chosen_call_ends(top->depth) && repair_needless_at_exit(top, call) &&
           throttle_close(state);
}

// With its entry hook patched out, only an exit can make a function known in a new epoch.
static bool leaves_throttled_function(const struct hook_call *call) {
    if (call->function == FENTRY_FUNCTION) return false;
    bool jumped = call->pc == call->return_address;
    const struct site *site = jumped ? NULL : site_resolve(call->pc, call->function);
    const struct function *function = site ? site->function : function_resolve(call->function);
    return function && LOAD(function->throttled);
}

void leave_slowly(uintptr_t function, uintptr_t return_address, uintptr_t pc, uintptr_t sp) {
    if (process_has_failed() || guard_depth) return;
    struct hook_call call = {function, return_address, pc, sp, 0};
    if (thread_is_ready() && leave_known(&call)) return;
    if (thread.calls_to_skip && LOAD(thread.top)->link->function != function) return;
    GUARD_IN_HOOK(function);
    if (!thread_make_ready()) return;
    if (settings_may_throttle() && leaves_throttled_function(&call)) return;
    if (repair_at_exit(&call)) return call_stack_close_top(CLOSED_BY_RETURN);
    // A thunk's exit hook after inlining has no entry, and a jump may be a throttled namesake's.
    if (function != FENTRY_FUNCTION && !(settings.throttle && pc == return_address))
        unknown_stacks_note_stray_return(function);
}
