// The hooks for every clock and option, and for what the fast path's caches miss. Like that path,
// they handle only calls of a kind that the thread has made before, with no lock or system call.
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
    thread_set_in_hook(false);
}

static ALWAYS_INLINE bool try_enter(const struct hook_call *call) {
    uint64_t state = LOAD(thread.state);
    if (!call_stack_has_room((uint32_t)state)) return false;
    const struct frame *top = &thread.frames[(uint32_t)state];
    const struct hash_table *links = thread.links;
    struct link *link;
    HASH_TABLE_SEARCH(link, links, link_hash(call->pc, call->call_site, top->link->site)) {
        if (!link_fits(link, call, top)) continue;
        const struct board_mark *mark = link->site->function->mark;
        if (mark && marked_call_begins(mark)) return false;
        STORE(*link_cache_slot(call->pc, call->call_site), link);
        uintptr_t address = link_frame_address(link, call);
        return try_push(state, (struct frame){.link = link, .sp = call->sp, .address = address});
    }
    return false;
}

static ALWAYS_INLINE bool try_leave(const struct hook_call *call) {
    uint64_t state = LOAD(thread.state);
    if (!call_stack_top_is(state, call) || marked_call_ends((uint32_t)state)) return false;
    struct thread_function *callee = thread.frames[(uint32_t)state].link->callee;
    uint64_t start = thread.open[(uint32_t)state].start_ticks;
    uint64_t now = clock_ticks(thread.record);
    if (!call_stack_pop(state, now)) return false;
    if (settings.throttle) throttle_note_call(callee, now - start);
    return true;
}

// False when the thread has no tables yet, which is for the slow path to see to.
static ALWAYS_INLINE bool begin_hook(void) {
    if (!thread_is_ready()) return false;
    thread_set_in_hook(true);
    if (settings.throttle) throttle_close_retired_frames();
    return true;
}

static ALWAYS_INLINE void end_hook(void) {
    if (thread_is_ready()) thread_set_in_hook(false);
}

void enter_generally(uintptr_t function, uintptr_t call_site, uintptr_t pc, uintptr_t sp,
                     uintptr_t fp) {
    if (!LOAD(process.constructed)) return;
    struct hook_call call = {function, call_site, pc, sp, fp};
    bool done =
        begin_hook() && ((settings_retire() && throttle_skips_entry(&call)) || try_enter(&call));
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
    if (settings.throttle && thread_is_ready()) throttle_close_retired_frames();
    end_hook();
}
