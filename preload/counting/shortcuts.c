// Decides whether a site can have a shortcut, and leads it there.
#include "preload/counting/shortcuts.h"

#include "preload/counting/direct_shortcuts.h"
#include "preload/counting/shortcut_code.h"
#include "preload/counting/shortcut_rooms.h"
#include "preload/counting/shortcut_unwinding.h"
#include "preload/process/seccomp.h"
#include "preload/process/settings.h"
#include "preload/system/vectors.h"
#include "preload/tables/thread.h"
#include "preload/throttle/patch.h"

#if HAS_SHORTCUTS

static bool are_allowed;

void shortcuts_start(void) {
    are_allowed =
        settings.clock == RECORD_CLOCK_FAST && !settings.no_shortcuts && shortcuts_can_be_unwound();
}

static void make_shortcut(const struct site *site) {
    uintptr_t call = patch_find_entry_call(site);
    uintptr_t address = call ? shortcut_rooms_take(site) : 0;
    if (!address) return;
    struct shortcut shortcut;
    shortcut_code_write(&shortcut, address, site);
    if (shortcut_rooms_store(address, &shortcut) &&
        patch_call_into_jump(call, site->pc, address) == 0) {
        direct_shortcuts_follow(site);
    }
    shortcut_rooms_seal();
}

static NEVER_INLINE void settle(const struct hook_call *call, bool or_to_site) {
    GUARD_IN_HOOK(call->function);
    if (!thread_is_ready()) return;  // a handler has forked
    struct counter *counter = counter_resolve(call);
    if ((counter && direct_shortcuts_offer(counter)) || !or_to_site) return;
    LOCK();
    uint64_t epoch = modules_epoch();
    struct site *site = site_resolve(call->pc, call->function);
    if (!site || site->settled_epoch == epoch) return;
    STORE(site->settled_epoch, epoch);
    // A filter may end a program that makes its code writable.
    if (!seccomp_has_tightened()) make_shortcut(site);
}

void shortcuts_offer(const struct hook_call *call, bool or_to_site) {
    if (are_allowed && !guard_depth && thread_is_ready()) settle(call, or_to_site);
}

#else

void shortcuts_start(void) {}

void shortcuts_offer(const struct hook_call *call, bool or_to_site) {
    (void)call, (void)or_to_site;
}

#endif
