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

// Calls that have yet to prove frequent must leave slots for those that do.
enum { SLOTS_FOR_UNPROVEN_CALLS = DIRECT_SLOTS / 4 };

// By slot number. A forked child goes on with its parent's.
static const struct shortcut *shortcuts[DIRECT_SLOTS];
static uint32_t shortcut_count;

// A call from another module could outlive its function.
static bool can_redirect(const struct site *site, uintptr_t return_address) {
    return site->module->record->path[0] && module_at(return_address) == site->module &&
           patch_can_redirect_call(return_address) && !seccomp_has_tightened();
}

static const struct shortcut *make(const struct counter *counter, uintptr_t function) {
    struct function_entry entry;
    if (!function_entry_read(function, counter->pc, &entry)) return NULL;
    const struct site *site = site_resolve(counter->pc, counter->function);
    if (!site || !can_redirect(site, counter->return_address)) return NULL;
    uintptr_t address = shortcut_rooms_take(site);
    if (!address) return NULL;
    struct shortcut shortcut;
    direct_code_write(&shortcut, address, &entry, shortcut_count);
    bool is_made = shortcut_rooms_store(address, &shortcut) &&
                   patch_redirect_call(counter->return_address, address) == 0;
    if (!is_made) return NULL;
    shortcuts[shortcut_count] = (const struct shortcut *)address;
    return shortcuts[shortcut_count++];
}

// It makes one only while there are fewer than `limit`.
static const struct shortcut *find_or_make(const struct counter *counter, uint32_t limit) {
    if (counter->function != FENTRY_FUNCTION) return NULL;
    LOCK();
    uintptr_t target = shortcut_count || limit ? patch_call_target(counter->return_address) : 0;
    const struct shortcut *shortcut = shortcut_rooms_find(target);
    if (!shortcut) return target && shortcut_count < limit ? make(counter, target) : NULL;
    // The function that was called may have ended by jumping to the counter's.
    return shortcut->site == counter->pc ? shortcut : NULL;
}

static bool fill_slot(const struct counter *counter) {
    const struct shortcut *shortcut = counter->direct_shortcut;
    return shortcut && direct_slots_fill(shortcut->slot_number, counter);
}

bool direct_shortcuts_offer(struct counter *counter) {
    counter->direct_shortcut = find_or_make(counter, DIRECT_SLOTS);
    return fill_slot(counter);
}

// A site's shortcut never asks for anything once a call has a hot slot, so for a call that comes
// through one this is the last chance.
void direct_shortcuts_join(struct counter *counter) {
    counter->direct_shortcut =
        find_or_make(counter, counter->factor ? SLOTS_FOR_UNPROVEN_CALLS : 0);
    fill_slot(counter);
}

void direct_shortcuts_renew(const struct counter *counter) {
    fill_slot(counter);
}

void direct_shortcuts_follow(const struct site *site) {
    for (uint32_t i = 0; i < shortcut_count; i++) {
        struct function_entry entry;
        if (shortcuts[i]->site != site->pc ||
            !function_entry_read(shortcuts[i]->function, site->pc, &entry)) {
            continue;
        }
        struct shortcut copy = *shortcuts[i];
        direct_code_expect(&copy, &entry);
        shortcut_rooms_store((uintptr_t)shortcuts[i], &copy);
    }
}

#else

void direct_shortcuts_join(struct counter *counter) {
    (void)counter;
}

void direct_shortcuts_renew(const struct counter *counter) {
    (void)counter;
}

#endif
