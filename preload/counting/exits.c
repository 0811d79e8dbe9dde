// Cancels the calls of the exit hooks.
#include "preload/counting/counting.h"
#include "preload/process/record.h"
#include "preload/process/seccomp.h"
#include "preload/system/vectors.h"
#include "preload/tables/thread.h"
#include "preload/throttle/patch.h"
#include "preload/unwind/unwind_entry.h"

// A patch costs about as much as a few thousand calls of an exit hook.
enum { SHORTEST_PAUSE = 1021, LONGEST_PAUSE = 1 << 20 };

__thread int32_t exits_until_patch = SHORTEST_PAUSE;
static __thread int32_t pause = SHORTEST_PAUSE;

// A function that jumps to the hook as its last act leaves no return address that tells where.
static long cancel_jumps(const struct module *module, uintptr_t address) {
    struct unwind_entry code;
    if (!module || !unwind_entry_find(module->unwind_table, address, &code)) return -ENOEXEC;
    return patch_out_jumps_in(module, code.start, code.end, (uintptr_t)own_exit_hook);
}

#if HAS_FENTRY_HOOKS
// A module with frequent exits has frequent entries too, which are spared a jump from now on.
static long cancel_call_of_stub(const struct site *site) {
    enum { STUB_SPACING = 128 };  // as in gcc/callprof-stubs.s
    uintptr_t exit_stub = patch_call_target(site->pc);
    long result = patch_out_call(site, (uintptr_t)fentry_skip_exit);
    if (result == 0 && exit_stub) patch_out_stub_jump(exit_stub - STUB_SPACING);
    // Stubs that ran before the library's constructor lead to the hook that times calls.
    return result == -ENOEXEC ? patch_out_call(site, (uintptr_t)fentry_leave) : result;
}
#endif

static long cancel(uintptr_t function, uintptr_t return_address, uintptr_t pc) {
    LOCK();
    struct site site = {.pc = pc, .module = module_at(pc)};
    if (!site.module) return -ENOEXEC;
#if HAS_FENTRY_HOOKS
    if (function == FENTRY_FUNCTION) return cancel_call_of_stub(&site);
#endif
    if (pc != return_address) return patch_out_call(&site, (uintptr_t)own_exit_hook);
    // What was called may be a clone of the function, or a part that the compiler split off.
    long result = cancel_jumps(site.module, patch_call_target(pc));
    return result == -ENOEXEC ? cancel_jumps(module_at(function), function) : result;
}

void counting_patch_exit(uintptr_t function, uintptr_t return_address, uintptr_t pc) {
    exits_until_patch = pause;
    if (guard_depth || !thread_is_ready()) return;
    GUARD_IN_HOOK(function);
    if (!thread_is_ready()) return;  // a handler has forked
    // A filter may end a program that makes its code writable.
    long result = seccomp_has_tightened() ? -EPERM : cancel(function, return_address, pc);
    if (result < 0 && result != -ENOEXEC && result != -EBUSY)
        STORE(record->patch_error, (int32_t)-result);
    // The pauses differ, so that a loop cannot bring up the same stubborn call every time.
    pause = result == 0 ? SHORTEST_PAUSE : pause + pause / 2;
    if (pause > LONGEST_PAUSE) pause = LONGEST_PAUSE - pause % SHORTEST_PAUSE;
    exits_until_patch = pause;
}
