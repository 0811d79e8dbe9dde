// Keeps the frames of suspended coroutines. Only makecontext is watched, to learn where the stacks
// are; a switch shows in the next hook's addresses, whichever way it was made.
#include "preload/stack/coroutines.h"

#include <dlfcn.h>
#include <ucontext.h>

#include "preload/process/clock.h"
#include "preload/process/process.h"
#include "preload/process/record.h"
#include "preload/sections/chosen_calls.h"
#include "preload/stack/call_stack.h"
#include "preload/stack/range_set.h"
#include "preload/system/guard.h"
#include "preload/system/libc.h"
#include "preload/system/memory.h"

struct coroutine {
    struct range_node stack;   // first, so that a node is its coroutine
    struct range_node **home;  // the set that it is in
    struct range_node *inner;  // the stacks that are local arrays on this one
    struct call *calls;        // while it is suspended
    uint32_t count, capacity;
    struct chosen_call *chosen_calls;
    bool registered;
    unsigned users;  // threads that have it as their current one
    struct coroutine *next_free;
};

static struct range_node *stacks;
static struct coroutine *free_coroutines;
static bool changing;  // set while `stacks` is not whole, which a fork may catch it at

bool coroutines_exist(void) {
    return LOAD(stacks) || thread.coroutine;
}

struct address_range coroutine_stack(const struct coroutine *coroutine) {
    if (!LOAD(coroutine->registered)) return (struct address_range){0};
    return (struct address_range){coroutine->stack.start, coroutine->stack.end};
}

static struct coroutine *coroutine_at(uintptr_t frame_address) {
    struct coroutine *innermost = NULL;
    for (struct range_node *node = stacks;
         (node = range_set_find(node, frame_address - 1, frame_address)); node = innermost->inner) {
        innermost = (struct coroutine *)node;
    }
    return innermost;
}

static void recycle_if_unused(struct coroutine *coroutine) {
    if (coroutine->registered || coroutine->users) return;
    coroutine->next_free = free_coroutines;
    free_coroutines = coroutine;
}

static void forget(struct coroutine *coroutine) {
    while (coroutine->inner) forget((struct coroutine *)coroutine->inner);
    STORE(changing, true);
    range_set_remove(coroutine->home, &coroutine->stack);
    PUBLISH(changing, false);
    STORE(coroutine->registered, false);
    recycle_if_unused(coroutine);
}

// A stack inside the running coroutine's is part of it. Any other that it overlaps has been freed.
static struct range_node **home_for(uintptr_t start, uintptr_t end) {
    struct coroutine *running = coroutine_at((uintptr_t)__builtin_frame_address(0));
    bool inside = running && start > running->stack.start && end <= running->stack.end;
    return inside ? &running->inner : &stacks;
}

static void register_stack(uintptr_t start, uintptr_t end) {
    GUARD();
    LOCK();
    process_notice_fork();
    struct range_node **home = home_for(start, end);
    for (struct range_node *old; (old = range_set_find(*home, start, end));) {
        forget((struct coroutine *)old);
    }
    struct coroutine *coroutine = free_coroutines;
    if (coroutine) free_coroutines = coroutine->next_free;
    if (!coroutine) coroutine = memory_allocate(sizeof *coroutine);
    if (!coroutine) return;
    coroutine->stack = (struct range_node){.start = start, .end = end};
    coroutine->home = home;
    coroutine->count = 0;
    coroutine->registered = true;
    STORE(changing, true);
    range_set_insert(home, &coroutine->stack);
    PUBLISH(changing, false);
    process.has_coroutines = true;
    process_choose_hooks();
}

__attribute__((used)) static void *before_makecontext(const ucontext_t *context) {
    uintptr_t start = (uintptr_t)context->uc_stack.ss_sp;
    if (process.constructed && context->uc_stack.ss_size) {
        register_stack(start, start + context->uc_stack.ss_size);
    }
    // Only another library's constructor can get here before ours has looked it up.
    return libc.next_makecontext ? libc.next_makecontext : dlsym(RTLD_NEXT, "makecontext");
}

DEFINE_FORWARDER(makecontext, before_makecontext);

static void put_calls_aside(struct coroutine *coroutine, uint32_t count) {
    if (count > coroutine->capacity) {
        struct call *room = memory_allocate(sizeof *room * count * 2);
        if (!room) return;
        coroutine->calls = room;
        coroutine->capacity = count * 2;
    }
    call_stack_copy(thread.top, count, coroutine->calls);
    coroutine->count = count;
}

static void suspend(struct coroutine *coroutine) {
    uint32_t base = thread.coroutine_base;
    if (coroutine->registered && thread_depth() > base) {
        put_calls_aside(coroutine, thread_depth() - base);
        coroutine->chosen_calls = chosen_calls_suspend(base);
    }
    while (thread_depth() > base) call_stack_close_top(CLOSED_BY_SUSPENSION);
    thread.coroutine = NULL;
    coroutine->users--;
    recycle_if_unused(coroutine);
}

static void resume(struct coroutine *coroutine) {
    // Its calls are with the thread that ran it last, until that one's next hook.
    if (coroutine->users) STORE(record->stack_switches[RECORD_SWITCH_THREAD], true);
    thread.coroutine = coroutine;
    thread.coroutine_base = thread_depth();
    coroutine->users++;
    call_stack_reopen(coroutine->calls, coroutine->count,
                      waits_hook_ticks(MODE_GENERAL, thread.top));
    if (coroutine->count) chosen_calls_resume(coroutine->chosen_calls, thread.coroutine_base);
    coroutine->count = 0;
}

bool coroutines_hold(uintptr_t address) {
    if (!coroutines_exist()) return false;
    LOCK();
    return coroutine_at(address) != NULL;
}

void coroutines_note_in_use(uintptr_t address) {
    if (!coroutines_exist()) return;
    LOCK();
    struct coroutine *found = coroutine_at(address);
    if (found && found != thread.coroutine) forget(found);
}

void coroutines_follow(uintptr_t address) {
    if (!coroutines_exist()) return;
    LOCK();
    if (thread.coroutine && coroutine_at(address) == thread.coroutine) return;
    thread.changes++;
    if (thread.coroutine) suspend(thread.coroutine);
    // Nothing announces that a stack was freed, or was a local array of a function that returned.
    // It shows when the thread's own stack is found there; its thread-local data is at the top.
    coroutines_note_in_use(thread.top->sp);
    coroutines_note_in_use((uintptr_t)&thread);
    struct coroutine *found = coroutine_at(address);
    if (found) resume(found);
}

void coroutines_after_fork(void) {
    if (changing) stacks = NULL;
    changing = false;
    free_coroutines = NULL;
}
