// Switches recording off and on for the whole process.
#include "preload/sections/switch.h"

#include "preload/process/clock.h"
#include "preload/process/process.h"
#include "preload/process/record.h"
#include "preload/sections/boundary.h"
#include "preload/system/guard.h"
#include "preload/waits/waits.h"

static bool disabled;

static void apply_to(struct record_thread *owner) {
    STORE(owner->pause, record_pause(owner->pause, clock_raw_ticks(owner), disabled));
    waits_switch(owner, disabled);
}

void switch_apply_to_new(struct record_thread *owner) {
    owner->pause = 0;
    if (disabled) apply_to(owner);
    owner->last_ticks = clock_ticks(owner);
}

static void set_disabled(bool value) {
    if (!LOAD(process.constructed) || guard_depth) return;
    GUARD();
    LOCK();
    process_notice_fork();
    if (disabled == value) return;
    disabled = value;
    process.was_disabled = true;
    process_choose_hooks();
    if (!record) return;
    struct record_thread *owner;
    RECORD_LIST_EACH(owner, record->threads) {
        if (owner->state == RECORD_THREAD_RUNNING) apply_to(owner);
    }
    if (!disabled) boundary_note_enabled();
}

EXPORT void callprof_disable(void) {
    set_disabled(true);
}

EXPORT void callprof_enable(void) {
    set_disabled(false);
}
