// Tells callprof.h, and the stubs of gcc's hooks after inlining, where the library's functions are.
// That header says why they look for memfrob.
#include "preload/life/handshake.h"

#include "preload/counting/counting.h"
#include "preload/phases/phases.h"
#include "preload/phases/stopwatch.h"
#include "preload/phases/timer_tree.h"
#include "preload/sections/sections.h"
#include "preload/sections/switch.h"
#include "preload/system/hook_symbols.h"

static const struct callprof_library_ library = {
    .size = sizeof library,
    .section_begin = callprof_section_vbegin,
    .section_end = callprof_section_end,
    .enable = callprof_enable,
    .disable = callprof_disable,
    .phase_begin = callprof_phase_begin,
    .phase_end = callprof_phase_end,
    .phase_record = callprof_phase_record,
    .scope_begin = phase_open,
    .scope_end = phase_close,
    .timers_format = callprof_timers_format,
    .stopwatch_new = callprof_stopwatch_new,
    .stopwatch_free = callprof_stopwatch_free,
    .stopwatch_reset = callprof_stopwatch_reset,
    .stopwatch_bind = callprof_stopwatch_bind,
    .stopwatch_current = callprof_stopwatch_current,
    .stopwatch_total = callprof_stopwatch_total,
    .stopwatch_format = callprof_stopwatch_format,
};

// For any other caller it does what glibc's memfrob does.
__attribute__((used)) static void *answer(void *bytes, size_t size) {
    if ((uintptr_t)bytes == CALLPROF_QUESTION_ && size == 0) return (void *)&library;
    for (size_t i = 0; i < size; i++) ((unsigned char *)bytes)[i] ^= 42;
    return bytes;
}

#if HAS_FENTRY_HOOKS

// What the stubs need under --fast. It has no relocation, as an IFUNC resolver can run a stub
// before the loader has come to this library.
__attribute__((used)) static volatile struct {
    uintptr_t enter_detour, leave_detour;  // added to the addresses of the two hooks
    const uint64_t *epoch;
    uintptr_t hot_slots_offset;  // set last, since it tells a stub to count by itself
} for_counting;

_Static_assert(offsetof(struct hot_slots, mask) == 8 && sizeof(struct record_hot_slot) == 32 &&
                   offsetof(struct record_hot_slot, stamp) == 8 &&
                   offsetof(struct record_hot_slot, calls) == 16 &&
                   offsetof(struct control, counting_off) == offsetof(struct control, epoch) + 8,
               "the stubs in programs have these offsets");

void handshake_choose_hooks(void) {
    if (settings.clock != RECORD_CLOCK_FAST) return;
    for_counting.enter_detour = (uintptr_t)fentry_count - (uintptr_t)fentry_enter;
    for_counting.leave_detour = (uintptr_t)fentry_skip_exit - (uintptr_t)fentry_leave;
    for_counting.epoch = &control.epoch;
    for_counting.hot_slots_offset = hot_slots_offset_in_thread();
}

// The stubs of preload/gcc/ may change no register, so they read a table instead of asking. It lies
// 16 bytes into the function. Programs hold those stubs, so its layout can never change.
__asm__(
    ".pushsection .text\n.globl memfrob\n.type memfrob, @function\n.balign 16\n"
    "memfrob:\n.cfi_startproc\nendbr64\njmp answer\n.cfi_endproc\n.size memfrob, . - memfrob\n"
    ".balign 16\n.ascii \"callprof\"\n.long fentry_enter - memfrob\n.long fentry_leave - memfrob\n"
    ".quad for_counting - memfrob\n.popsection");

#else

void handshake_choose_hooks(void) {}

EXPORT void *memfrob(void *bytes, size_t size) __attribute__((alias("answer")));

#endif
