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
    if (disabled && settings.clock != RECORD_CLOCK_FAST) apply_to(owner);
    owner->last_ticks = clock_ticks(owner);
}

// The sampler reads these times, to leave out the samples in between.
static void note_switch(uint64_t ns) {
    control_switch_counting(!disabled);
    // Once there has been no room, a later start would have the wrong number.
    bool is_first = !record->switches && !record->shortages;
    if (is_first) PUBLISH(record->switches, record_allocate(sizeof *record->switches));
    struct record_switches *switches = record->switches;
    if (!switches) return;
    PUBLISH(switches->ns[switches->count % RECORD_SWITCHES_KEPT], ns);
    PUBLISH(switches->count, switches->count + 1);
}

void switch_start_record(void) {
    if (disabled && settings.clock == RECORD_CLOCK_FAST) note_switch(process.start.ns);
}

static void set_disabled(bool value) {
    if (!LOAD(process.constructed) || guard_depth) return;
    GUARD();
    LOCK();
    process_notice_fork();
    if (disabled == value) return;
    // A program with no hooks has no record yet, and the sampler needs one to learn of this.
    bool is_sampled_outside = settings.clock == RECORD_CLOCK_FAST;
    if (is_sampled_outside) thread_make_ready();
    disabled = value;
    process.was_disabled = true;
    process_choose_hooks();
    if (!record) return;
    if (is_sampled_outside) return note_switch(clock_read_ns(CLOCK_MONOTONIC));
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
