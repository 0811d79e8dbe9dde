// The hooks for every clock and option, and for what the fast path's caches miss. Like that path,
// they handle only calls of a kind that the thread has made before, and need no guard to record
// one.
#include "preload/hooks.h"
#include "preload/process/clock.h"
#include "preload/process/process.h"
#include "preload/sections/marked_calls.h"
#include "preload/stack/call_stack.h"
#include "preload/tables/paths.h"
#include "preload/throttle/throttle.h"

static ALWAYS_INLINE bool try_push(uint64_t state, struct frame frame) {
    struct record_path_tally *path = path_find(frame.link, thread.open[(uint32_t)state].path);
    return path && call_stack_open(state, frame, path);
}

void enter_through(struct link *link, uintptr_t sp, uintptr_t address, uint64_t state) {
    if (!try_push(state, (struct frame){.link = link, .sp = sp, .address = address})) {
        // Only a rule that starts from the frame pointer has any use for it, and then this is it.
        enter_slowly(link->function, link->call_site, link->pc, sp, address - link->frame_offset);
    }
    set_in_hook(thread.record, false);
}

static ALWAYS_INLINE bool link_serves(const struct link *link, const struct hook_call *call,
                                      const struct frame *top) {
    return link_has_key(link, call) && link_fits(link, link_frame_address(link, call), top);
}

static ALWAYS_INLINE struct link *fitting_link(const struct hook_call *call,
                                               const struct frame *top) {
    struct link **slot = link_cache_slot(&thread.link_cache, call->pc, call->call_site);
    struct link *link = LOAD(*slot);
    if (link && link_serves(link, call, top)) return link;
    const struct hash_table *links = thread.links;
    HASH_TABLE_SEARCH(link, links, link_hash(call->pc, call->call_site, top->link->site)) {
        if (!link_serves(link, call, top)) continue;
        STORE(*slot, link);
        break;
    }
    return link;
}

static ALWAYS_INLINE bool try_enter(const struct hook_call *call) {
    uint64_t state = LOAD(thread.state);
    if (!call_stack_has_room((uint32_t)state)) return false;
    struct link *link = fitting_link(call, &thread.frames[(uint32_t)state]);
    if (!link) return false;
    const struct function *function = link->callee->function;
    if (LOAD(function->retired) || (function->mark && marked_call_begins(function->mark)))
        return false;
    uintptr_t address = link_frame_address(link, call);
    return try_push(state, (struct frame){.link = link, .sp = call->sp, .address = address});
}

static ALWAYS_INLINE bool try_leave(const struct hook_call *call) {
    uint64_t state = LOAD(thread.state);
    return call_stack_top_is(state, call) && !marked_call_ends((uint32_t)state) &&
           throttle_pop(state);
}

// False when the thread has no tables yet, which is for the slow path to see to.
static ALWAYS_INLINE bool begin_hook(void) {
    if (!thread_is_ready()) return false;
    set_in_hook(thread.record, true);
    if (throttle_top_is_retired()) throttle_close_retired_frames();
    return true;
}

static ALWAYS_INLINE void end_hook(void) {
    if (thread_is_ready()) set_in_hook(thread.record, false);
}

void enter_generally(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp,
                     uintptr_t fp) {
    if (!LOAD(process.constructed)) return;
    struct hook_call call = {function, call_site, pc, sp, fp};
    bool done =
        begin_hook() && (try_enter(&call) || (settings_retire() && throttle_skips_entry(&call)));
    if (!done) enter_slowly(function, call_site, pc, sp, fp);
    end_hook();
}

void leave_generally(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp) {
    if (!LOAD(process.constructed)) return;
    struct hook_call call = {function, call_site, pc, sp, 0};
    bool done =
        begin_hook() && (try_leave(&call) || (settings_retire() && throttle_skips_exit(&call)));
    if (!done) leave_slowly(function, call_site, pc, sp);
    // The caller may have been retired meanwhile, and be about to return with no hook.
    if (thread_is_ready() && throttle_top_is_retired()) throttle_close_retired_frames();
    end_hook();
}
