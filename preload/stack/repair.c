// Works out which open calls are over. Stacks grow downwards, so on one machine stack a call is
// over once another is seen at or above its frame address.
#include "preload/stack/repair.h"

#include <signal.h>

#include "preload/stack/call_stack.h"
#include "preload/stack/coroutines.h"
#include "preload/stack/unknown_stacks.h"
#include "preload/system/kernel.h"

enum {
    NEAR_SIZE = 4096,     // addresses this close are taken to be on one stack
    PROLOGUE_SIZE = 128,  // with no unwind table: how far into a function its own hook call can be
    SEARCH_DEPTH = 64,    // a bound, so that deep recursion cannot make repairs quadratic
};

// The open frame at `depth`.
static const struct frame *frame_at(uint32_t depth) {
    const struct frame *frame = thread.top;
    while (frame->depth > depth) frame = frame->caller;
    return frame;
}

// The depth at which a search down from the top gives up.
static uint32_t search_floor(uint32_t base) {
    return thread_depth() > base + SEARCH_DEPTH ? thread_depth() - SEARCH_DEPTH : base;
}

static bool in_range(struct address_range range, uintptr_t frame_address) {
    return frame_address > range.start && frame_address <= range.end;
}

// The kernel's own frame lies at the end of this stack. A call whose frame address is there has the
// stack as its topmost local array.
static bool on_signal_stack(uintptr_t address) {
    return in_range(thread.signal_stack, address) && address != thread.signal_stack.end;
}

static bool called_from(const struct frame *frame, const struct new_call *call) {
    return frame_rule_covers(&frame->link->site->rule, call->return_address);
}

// Stack arguments and alloca put a direct call a little below where its caller's hook ran.
static bool continues(const struct frame *frame, const struct new_call *call) {
    return called_from(frame, call) && frame->sp - call->address < NEAR_SIZE;
}

// An inlined call has its host's frame and return address. So has the next call through the same
// function pointer, after a longjmp; but its hook lies in its own function's code.
static bool is_inlined_into(const struct frame *frame, const struct new_call *call) {
    if (call->address != frame->address || call->return_address != frame->link->return_address)
        return false;
    if (call->site->hook_argument == FENTRY_FUNCTION) return false;
    const struct frame_rule *rule = &call->site->rule;
    uintptr_t function = call->site->function->address;
    if (!rule->start) return call->site->pc - function > PROLOGUE_SIZE;
    return rule->start != function || rule->start == frame->link->site->rule.start;
}

// Whether something else now stands where the frame's return address was. `live` is an address
// on the running stack: far from it, the frame may be on one that has been freed.
static bool return_slot_is_reused(const struct frame *frame, uintptr_t live) {
    if (!HAS_RETURN_SLOT || frame->link == &root_link) return false;
    if (frame->link->site->rule.base == FRAME_GUESSED) return false;
    const uintptr_t *slot = (const uintptr_t *)frame->address - 1;
    if (frame->address - live >= NEAR_SIZE && !kernel_can_read((uintptr_t)slot)) return true;
    return *slot != frame->link->return_address;
}

static bool plainly_on_one_stack(const struct frame *top, uintptr_t address) {
    if (on_signal_stack(top->address) != on_signal_stack(address)) return false;
    if (!coroutines_exist() || on_signal_stack(address)) return true;
    return thread.coroutine && in_range(coroutine_stack(thread.coroutine), address);
}

// Uninstrumented frames may leave the top's return address as it was, and overwrite an outer one.
static bool nearby_caller_is_over(const struct frame *top, uintptr_t live) {
    const struct frame *frame = top->caller;
    for (; frame && frame->address - live < NEAR_SIZE; frame = frame->caller) {
        if (return_slot_is_reused(frame, live)) return true;
    }
    return false;
}

bool repair_needless_at_entry(const struct frame *top, const struct new_call *call) {
    if (call->address >= top->address) return false;
    if (continues(top, call)) return !return_slot_is_reused(top, call->address);
    return plainly_on_one_stack(top, call->address) && !return_slot_is_reused(top, call->address) &&
           !nearby_caller_is_over(top, call->address);
}

bool repair_needless_at_exit(const struct frame *top, const struct hook_call *call) {
    return top->link->function == call->function && top->address > call->sp &&
           plainly_on_one_stack(top, call->sp);
}

bool repair_needless_for_stray_exit(const struct frame *top, const struct hook_call *call) {
    return top->address > call->sp + sizeof(void *) && plainly_on_one_stack(top, call->sp);
}

static void ask_for_signal_stack(void) {
    stack_t stack = {.ss_flags = SS_DISABLE};
    KERNEL(sigaltstack, NULL, &stack);
    bool enabled = !(stack.ss_flags & SS_DISABLE);
    // Such a stack looks disabled exactly while a handler is running on it.
    if (!enabled && thread.signal_stack_disarms) return;
    thread.signal_stack_disarms = stack.ss_flags & SIGNAL_STACK_AUTODISARM;
    thread.signal_stack.start = enabled ? (uintptr_t)stack.ss_sp : 0;
    thread.signal_stack.end = enabled ? (uintptr_t)stack.ss_sp + stack.ss_size : 0;
}

// The depth above which frames can be compared with `address`. Frames of the signal stack rank
// above a coroutine's, and those above the thread's own, wherever the stacks lie in memory.
static uint32_t stack_base(uintptr_t address) {
    if (!on_signal_stack(address)) return thread.coroutine ? thread.coroutine_base : 0;
    const struct frame *frame = thread.top;
    while (frame->depth > 0 && on_signal_stack(frame->address)) frame = frame->caller;
    return frame->depth;
}

// Takes the frames of the stacks that the thread has left off the top.
static void follow_stack_switch(uintptr_t address) {
    ask_for_signal_stack();
    if (!on_signal_stack(address)) unknown_stacks_check_address(address);
    if (on_signal_stack(address)) return;
    while (on_signal_stack(thread.top->address)) call_stack_repair_to(thread_depth() - 1);
    coroutines_follow(address);
}

static void close_frames_below(uint32_t base, uintptr_t address) {
    while (thread_depth() > base && thread.top->address < address) {
        call_stack_repair_to(thread_depth() - 1);
    }
}

// Among the frames that share the new call's address, those stay that it is inlined into. A site
// that is among them already is running again, so that one is over.
static void close_frames_at(uint32_t base, const struct new_call *call) {
    bool inlined = is_inlined_into(thread.top, call);
    const struct frame *staying = thread.top;
    for (const struct frame *frame = staying;
         frame->depth > base && frame->address == call->address; frame = frame->caller) {
        if (!inlined || frame->link->site == call->site) staying = frame->caller;
    }
    call_stack_repair_to(staying->depth);
}

// A call from deep inside uninstrumented code can lie below frames that are over. The outermost of
// those has surely had its return address overwritten by the call that led here.
static void close_overwritten_frames(uint32_t base, const struct new_call *call) {
    const struct frame *staying = thread.top;
    uint32_t floor = search_floor(base);
    uintptr_t live = call->address;
    for (const struct frame *frame = staying; frame->depth > floor; frame = frame->caller) {
        if (return_slot_is_reused(frame, live)) {
            staying = frame->caller;
        } else {
            live = frame->address;
        }
    }
    call_stack_repair_to(staying->depth);
}

// alloca after a longjmp puts a call below the frames that are over, and overwrites none of them.
// Its return address still lies in the code of the function that made it.
static void close_frames_above_caller(uint32_t base, const struct new_call *call) {
    uint32_t floor = search_floor(base);
    const struct frame *inlined = thread.top;  // the innermost with the same address as `frame`
    for (const struct frame *frame = inlined; frame->depth > floor; frame = frame->caller) {
        if (inlined->address != frame->address) inlined = frame;
        // A throttled function's inner calls have no frames, and this may come from one of those.
        if (LOAD(frame->link->site->function->throttled)) continue;
        const struct site *site = frame->link->site;
        if (called_from(frame, call) && site->rule.start == site->function->address) {
            call_stack_repair_to(inlined->depth);
            return;
        }
    }
}

enum relation repair_at_entry(const struct new_call *call) {
    uint32_t base = thread.coroutine ? thread.coroutine_base : 0;
    if (continues(thread.top, call)) {
        coroutines_note_in_use(call->address);
    } else {
        follow_stack_switch(call->address);
        base = stack_base(call->address);
    }
    close_frames_below(base, call->address);
    close_frames_at(base, call);

    const struct frame *top = thread.top;
    if (top->address == call->address) return RELATION_DIRECT;
    if (!called_from(top, call) || top->sp != call->address) close_overwritten_frames(base, call);
    if (!called_from(thread.top, call)) close_frames_above_caller(base, call);
    if (thread_depth() == base && (thread.coroutine || on_signal_stack(call->address))) {
        return RELATION_OTHER_STACK;
    }
    if (called_from(thread.top, call)) return RELATION_DIRECT;
    // With no return address to check, a frame that is over may still be on top.
    if (HAS_RETURN_SLOT) unknown_stacks_check_callback(call->address);
    return RELATION_INDIRECT;
}

// With no unwind table, a frame's guessed address lies below the stack pointer that it returns
// with.
static bool is_given_up_by(const struct frame *frame, const struct hook_call *call) {
    return frame->link->function == call->function &&
           (frame->address == call->sp || frame->caller->address > call->sp);
}

static bool repair_at_fentry_exit(const struct hook_call *call) {
    follow_stack_switch(call->sp);
    close_frames_below(stack_base(call->sp), call->sp + sizeof(void *));
    return thread.top->link->function == FENTRY_FUNCTION && thread.top->sp == call->sp;
}

bool repair_at_exit(const struct hook_call *call) {
    if (call->function == FENTRY_FUNCTION) return repair_at_fentry_exit(call);
    // A function that jumps to the hook as its last act has already given up its frame, whose
    // address can also be the end of a coroutine's stack that was its local array.
    bool jumped = call->pc == call->return_address;
    const struct frame *own =
        jumped && thread.coroutine ? frame_at(thread.coroutine_base) : thread.top;
    bool own_returns = jumped && own->address == call->sp && own->link->function == call->function;
    follow_stack_switch(own_returns ? own->sp : call->sp);
    uint32_t base = stack_base(call->sp);
    while (thread_depth() > base && thread.top->address <= call->sp) {
        if (jumped && is_given_up_by(thread.top, call)) return true;
        call_stack_repair_to(thread_depth() - 1);
    }
    // Any other jump comes from a part that gcc split off the function, below its frame.
    uint32_t floor = search_floor(base);
    for (const struct frame *frame = thread.top; frame->depth > floor; frame = frame->caller) {
        if (frame->link->function != call->function) continue;
        call_stack_repair_to(frame->depth);
        return true;
    }
    return false;
}
