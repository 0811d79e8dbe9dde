// Tells a thread's own stack from others. pthread_getattr_np would call the program's allocator.
#include "preload/stack/unknown_stacks.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/resource.h>

#include "preload/process/record.h"
#include "preload/stack/coroutines.h"
#include "preload/system/kernel.h"
#include "preload/unwind/unwind_entry.h"

enum { SMALLEST_PAGE_SIZE = 4096, SIGNAL_FRAME_DISTANCE = 256 * 1024 };
// With no limit, the kernel still keeps other mappings further off than this.
#define LARGEST_FIRST_STACK (UINT64_C(64) << 30)

static struct address_range first_stack;  // the one that the process started on
static const struct thread *first_thread;
static __thread uintptr_t lowest_own_page;

static void measure_first_stack(void) {
    struct rlimit limit = {0};
    KERNEL(prlimit64, 0, RLIMIT_STACK, NULL, &limit);
    uint64_t size = limit.rlim_cur && limit.rlim_cur < LARGEST_FIRST_STACK ? limit.rlim_cur
                                                                           : LARGEST_FIRST_STACK;
    uintptr_t start = first_stack.end > size ? first_stack.end - size : 0;
    if (start < LOAD(first_stack.start)) STORE(first_stack.start, start);
}

__attribute__((constructor)) static void note_first_thread(void) {
    first_thread = &thread;
    first_stack.start = first_stack.end = getauxval(AT_RANDOM);
    measure_first_stack();
}

static bool on_first_stack(uintptr_t address) {
    return address > LOAD(first_stack.start) && address <= first_stack.end;
}

// Any later thread has its thread-local data at the top of its stack, and a guard page below it.
static bool on_later_threads_stack(uintptr_t address) {
    if (address > (uintptr_t)&thread) return false;
    if (!lowest_own_page) lowest_own_page = (uintptr_t)&thread & -(uintptr_t)SMALLEST_PAGE_SIZE;
    while (address <= lowest_own_page && kernel_can_read(lowest_own_page - SMALLEST_PAGE_SIZE)) {
        lowest_own_page -= SMALLEST_PAGE_SIZE;
    }
    return address > lowest_own_page;
}

static bool on_own_stack(uintptr_t address) {
    if (on_first_stack(address)) return true;
    if (&thread != first_thread) return on_later_threads_stack(address);
    measure_first_stack();  // the program may have raised its limit
    return on_first_stack(address);
}

static bool describes_disarmed_stack(const stack_t *stack, uintptr_t address) {
    uintptr_t start = (uintptr_t)stack->ss_sp;
    return ((unsigned)stack->ss_flags & ~(unsigned)SS_ONSTACK) == SIGNAL_STACK_AUTODISARM &&
           start < address && (uintptr_t)stack - start < stack->ss_size;
}

// While a handler runs on a stack that disarms itself, the kernel denies that there is one. It has
// left the description in the signal's frame, further up that stack.
static bool find_disarmed_stack(uintptr_t address) {
    uintptr_t first = round_up(address, sizeof(void *));
    uintptr_t readable_end = first & -(uintptr_t)SMALLEST_PAGE_SIZE;
    for (uintptr_t at = first; at < first + SIGNAL_FRAME_DISTANCE; at += sizeof(void *)) {
        for (; at + sizeof(stack_t) > readable_end; readable_end += SMALLEST_PAGE_SIZE) {
            if (!kernel_can_read(readable_end)) return false;
        }
        const stack_t *stack = (const stack_t *)at;
        if (!describes_disarmed_stack(stack, address)) continue;
        uintptr_t start = (uintptr_t)stack->ss_sp;
        thread.signal_stack = (struct address_range){start, start + stack->ss_size};
        thread.signal_stack_disarms = true;
        return true;
    }
    return false;
}

void unknown_stacks_check_address(uintptr_t address) {
    if (LOAD(record->stack_switches[RECORD_SWITCH_UNKNOWN]) || on_first_stack(address)) return;
    if (coroutines_hold(address) || on_own_stack(address) || find_disarmed_stack(address)) return;
    STORE(record->stack_switches[RECORD_SWITCH_UNKNOWN], true);
}

void unknown_stacks_check_callback(uintptr_t address) {
    const struct frame *top = thread.top;
    if (!top->depth || address <= top->sp + SMALLEST_PAGE_SIZE) return;
    if (LOAD(record->stack_switches[RECORD_SWITCH_UNKNOWN]) || find_disarmed_stack(address)) return;
    STORE(record->stack_switches[RECORD_SWITCH_UNKNOWN], true);
}

static bool has_unwind_entry(uintptr_t function) {
    struct dl_find_object object;
    struct unwind_entry entry;
    return _dl_find_object((void *)function, &object) == 0 &&
           unwind_entry_find(object.dlfo_eh_frame, function, &entry);
}

// A call that was really left by a jump never returns. Where frames' addresses are guesses, though,
// the repair after a jump may have ended one call too many.
void unknown_stacks_note_stray_return(uintptr_t function) {
    if (!thread.record->repairs || LOAD(record->lost_calls) || LOAD(record->shortages)) return;
    if (has_unwind_entry(function)) STORE(record->stack_switches[RECORD_SWITCH_BACK], true);
}
