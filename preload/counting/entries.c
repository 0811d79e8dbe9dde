// Counts the calls that have no hot slot, and passes over those made while disabled.
#include "preload/counting/counting.h"
#include "preload/counting/direct_shortcuts.h"
#include "preload/counting/shortcuts.h"
#include "preload/system/vectors.h"
#include "preload/tables/thread.h"

enum { CALLS_TO_SKIP_AFTER_SHORTAGE = 1000, MOST_DOUBLINGS = 10 };

static void count(const struct counter *counter) {
    if (!LOAD(control.counting_off))
        processor_add(&counter->row->tallies[RECORD_PRIMITIVE].calls, 1);
}

static NEVER_INLINE bool count_guarded(const struct hook_call *call, uint32_t factor) {
    GUARD_IN_HOOK(call->function);
    struct counter *counter = thread_make_ready() ? counter_resolve(call) : NULL;
    if (!counter) return false;
    count(counter);
    counter->factor = factor;
    bool is_due = counter->calls_until_hot < 0;
    if (is_due || counter->tries) hot_slots_add(counter);  // a new epoch has made its slot stale
    direct_shortcuts_renew(counter);
    if (is_due) {
        direct_shortcuts_join(counter);
        // One that stays here has found no room, and must not pay for a guard too often.
        counter->tries += counter->tries < MOST_DOUBLINGS;
        counter->calls_until_hot = CALLS_UNTIL_HOT << counter->tries;
    }
    return true;
}

// A call gets its counter even while recording is disabled. The reader learns from it that an
// inlined function has hooks, and so is the caller of what it calls later.
void counting_enter_without_slot(const struct hook_call *call, uint32_t factor) {
    struct counter *counter = counter_find(call);
    if (counter && (LOAD(control.counting_off) || guard_depth || --counter->calls_until_hot >= 0))
        return count(counter);
    if (!LOAD(process.constructed) || process_has_failed()) return;
    if (!guard_depth && (counter || !thread.calls_to_skip)) {
        if (count_guarded(call, factor)) return;
        thread.calls_to_skip = CALLS_TO_SKIP_AFTER_SHORTAGE;
    }
    if (thread.calls_to_skip) thread.calls_to_skip--;
    if (!LOAD(control.counting_off)) process_count_lost_call();
}

void counting_enter(uintptr_t function, uintptr_t return_address, uintptr_t pc) {
    struct hook_call call = {.function = function, .return_address = return_address, .pc = pc};
    struct record_hot_slot *slot = hot_slots_find(&call);
    if (!slot) return counting_enter_without_slot(&call, 0);
    bool asks_for_any = hot_slot_asks_for_shortcut(slot);
    bool asks_for_direct = function == FENTRY_FUNCTION && hot_slot_asks_for_direct_shortcut(slot);
    processor_add(&slot->calls, 1);
    if (asks_for_any || asks_for_direct) shortcuts_offer(&call, asks_for_any);
}
