// Decides whether a call can have a direct shortcut, and leads it there.
#include "preload/counting/direct_shortcuts.h"

#include "preload/counting/direct_code.h"
#include "preload/counting/direct_slots.h"
#include "preload/counting/hot_slots.h"
#include "preload/counting/shortcut_rooms.h"
#include "preload/process/seccomp.h"
#include "preload/system/guard.h"
#include "preload/system/hook_symbols.h"
#include "preload/throttle/patch.h"

#if HAS_SHORTCUTS

enum {
    // Calls that have yet to prove frequent must leave slots for those that do.
    SLOTS_FOR_NEWCOMERS = DIRECT_SLOTS / 4,
    SLOTS_FOR_NEIGHBOURS = DIRECT_SLOTS / 4,
    // A shortcut is cheap to make while its page is being changed for another, so the calls nearby
    // need far fewer to earn theirs.
    CALLS_OF_NEIGHBOUR = 300,
    LARGEST_BATCH = 32,
};

// By slot number. A forked child goes on with its parent's.
static const struct shortcut *shortcuts[DIRECT_SLOTS];
static uint32_t shortcut_count, newcomer_count, neighbour_count;

// Why a call would get a shortcut if it has none.
enum claim {
    NO_CLAIM,
    NEWCOMER,  // it is about to get a hot slot at a site that has proved frequent
    FREQUENT,
};

// Shortcuts that have been stored for calls in one page, which do not lead to them yet.
struct batch {
    struct counter *counters[LARGEST_BATCH];
    struct redirection calls[LARGEST_BATCH];
    uint32_t count;
};

// A call from another module could outlive its function.
static bool can_redirect(const struct site *site, uintptr_t return_address) {
    return site->module->record->path[0] && module_at(return_address) == site->module &&
           patch_can_redirect_call(return_address);
}

// The site that the counter's call leads straight to, if a shortcut can come between them.
static const struct site *site_to_skip(const struct counter *counter,
                                       struct function_entry *entry) {
    uintptr_t function = patch_call_target(counter->return_address);
    if (!function || !function_entry_read(function, counter->pc, entry)) return NULL;
    const struct site *site = site_resolve(counter->pc, counter->function);
    return site && can_redirect(site, counter->return_address) ? site : NULL;
}

static bool batch_add(struct batch *batch, struct counter *counter) {
    struct function_entry entry;
    const struct site *site = site_to_skip(counter, &entry);
    if (!site || (batch->count == 0 && seccomp_has_tightened())) return false;
    uintptr_t address = shortcut_rooms_take(site);
    if (!address) return false;
    struct shortcut shortcut;
    direct_code_write(&shortcut, address, &entry, shortcut_count + batch->count);
    if (!shortcut_rooms_store(address, &shortcut)) return false;
    batch->counters[batch->count] = counter;
    batch->calls[batch->count++] = (struct redirection){counter->return_address, address};
    return true;
}

static void batch_add_neighbours(struct batch *batch) {
    static struct counter *neighbours[LARGEST_BATCH - 1];
    size_t slots_left = lesser_of(SLOTS_FOR_NEIGHBOURS - neighbour_count,
                                  DIRECT_SLOTS - shortcut_count - batch->count);
    size_t most = lesser_of(slots_left, LARGEST_BATCH - 1);
    size_t count = hot_slots_find_in_page(kernel_page_of(batch->calls->end - 1), CALLS_OF_NEIGHBOUR,
                                          neighbours, most);
    for (size_t i = 0; i < count; i++) {
        if (neighbours[i] != batch->counters[0]) neighbour_count += batch_add(batch, neighbours[i]);
    }
}

static bool fill_slot(const struct counter *counter) {
    const struct shortcut *shortcut = counter->direct_shortcut;
    return shortcut && direct_slots_fill(shortcut->slot_number, counter);
}

// Returns the first call's shortcut, and leaves its slot to be filled.
static const struct shortcut *batch_apply(const struct batch *batch) {
    uint32_t first = shortcut_count;
    for (uint32_t i = 0; i < batch->count; i++)
        shortcuts[first + i] = (const struct shortcut *)batch->calls[i].target;
    // Another thread may fork at any moment, and its child must not give out these slots again.
    PUBLISH(shortcut_count, first + batch->count);
    if (patch_redirect_calls(batch->calls, batch->count) < 0) {
        shortcut_count = first;
        return NULL;
    }
    for (uint32_t i = 1; i < batch->count; i++) {
        batch->counters[i]->direct_shortcut = shortcuts[first + i];
        fill_slot(batch->counters[i]);
    }
    return shortcuts[first];
}

static const struct shortcut *make(struct counter *counter, enum claim claim) {
    static struct batch batch;  // as a thread may have little stack left
    batch.count = 0;
    if (!batch_add(&batch, counter)) return NULL;
    if (claim == FREQUENT) batch_add_neighbours(&batch);
    newcomer_count += claim == NEWCOMER;
    shortcut_rooms_seal();
    return batch_apply(&batch);
}

static bool has_slot_for(enum claim claim) {
    return shortcut_count < DIRECT_SLOTS &&
           (claim == FREQUENT || (claim == NEWCOMER && newcomer_count < SLOTS_FOR_NEWCOMERS));
}

static const struct shortcut *find_or_make(struct counter *counter, enum claim claim) {
    if (counter->function != FENTRY_FUNCTION) return NULL;
    LOCK();
    uintptr_t target =
        shortcut_count || claim != NO_CLAIM ? patch_call_target(counter->return_address) : 0;
    const struct shortcut *shortcut = shortcut_rooms_find(target);
    if (!shortcut) return target && has_slot_for(claim) ? make(counter, claim) : NULL;
    // The function that was called may have ended by jumping to the counter's.
    return shortcut->site == counter->pc ? shortcut : NULL;
}

bool direct_shortcuts_offer(struct counter *counter) {
    counter->direct_shortcut = find_or_make(counter, FREQUENT);
    return fill_slot(counter);
}

// A site's shortcut never asks for anything once a call has a hot slot, so for a call that comes
// through one this is the last chance.
void direct_shortcuts_join(struct counter *counter) {
    counter->direct_shortcut = find_or_make(counter, counter->factor ? NEWCOMER : NO_CLAIM);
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
