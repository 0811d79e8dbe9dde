// Decides whether a call can have a direct shortcut, and leads it there.
#include "preload/counting/direct_shortcuts.h"

#include "preload/counting/direct_code.h"
#include "preload/counting/direct_slots.h"
#include "preload/counting/shortcut_rooms.h"
#include "preload/process/seccomp.h"
#include "preload/system/guard.h"
#include "preload/system/hook_symbols.h"
#include "preload/throttle/patch.h"

#if HAS_SHORTCUTS

static uint32_t slots_taken;  // a forked child goes on with its parent's shortcuts

// A call from another module could outlive its function.
static bool can_redirect(const struct site *site, uintptr_t return_address) {
    return slots_taken < DIRECT_SLOTS && site->module->record->path[0] &&
           module_at(return_address) == site->module && patch_can_redirect_call(return_address) &&
           !seccomp_has_tightened();
}

static const struct shortcut *make(const struct counter *counter, uintptr_t function) {
    struct function_entry entry;
    if (!function_entry_read(function, counter->pc, &entry)) return NULL;
    const struct site *site = site_resolve(counter->pc, counter->function);
    if (!site || !can_redirect(site, counter->return_address)) return NULL;
    uintptr_t address = shortcut_rooms_take(site);
    if (!address) return NULL;
    struct shortcut shortcut;
    direct_code_write(&shortcut, address, &entry, slots_taken++);
    bool is_made = shortcut_rooms_store(address, &shortcut) &&
                   patch_redirect_call(counter->return_address, address) == 0;
    return is_made ? (const struct shortcut *)address : NULL;
}

// The function's first bytes change when its site gets a shortcut too, for the sake of other calls.
static bool bring_up_to_date(const struct shortcut *shortcut) {
    struct function_entry entry;
    if (!function_entry_read(shortcut->function, shortcut->site, &entry)) return false;
    struct shortcut copy = *shortcut;
    if (!direct_code_expect(&copy, &entry)) return true;
    return !seccomp_has_tightened() && shortcut_rooms_store((uintptr_t)shortcut, &copy);
}

static const struct shortcut *find_or_make(const struct counter *counter, bool may_make_one) {
    LOCK();
    uintptr_t target = patch_call_target(counter->return_address);
    const struct shortcut *shortcut = shortcut_rooms_find(target);
    if (!shortcut) return target && may_make_one ? make(counter, target) : NULL;
    // The function that was called may have ended by jumping to the counter's.
    return shortcut->site == counter->pc && bring_up_to_date(shortcut) ? shortcut : NULL;
}

bool direct_shortcuts_use(const struct counter *counter, bool may_make_one) {
    if (counter->function != FENTRY_FUNCTION) return false;
    const struct shortcut *shortcut = find_or_make(counter, may_make_one);
    return shortcut && direct_slots_fill(shortcut->slot_number, counter);
}

#else

bool direct_shortcuts_use(const struct counter *counter, bool may_make_one) {
    (void)counter, (void)may_make_one;
    return false;
}

#endif
