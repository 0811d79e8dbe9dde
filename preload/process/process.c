// The state of the whole process.
#include "preload/process/process.h"

#include "preload/process/board.h"
#include "preload/process/record.h"
#include "preload/process/settings.h"
#include "preload/shared/processor.h"
#include "preload/system/control.h"

struct process process;

static enum hook_mode fastest_mode(void) {
    if (settings.clock == RECORD_CLOCK_FAST) return MODE_COUNTING;
    bool has_choices = board && board->has_choices;
    if (settings.throttle || has_choices || process.was_disabled || process.forked_unseen)
        return MODE_GENERAL;
    if (settings.clock == RECORD_CLOCK_COUNTER) return MODE_COUNTER;
    return settings.clock == RECORD_CLOCK_SAMPLED ? MODE_SAMPLED : MODE_GENERAL;
}

void process_choose_hooks(void) {
    if (!record) return;
    enum hook_mode mode = fastest_mode();
    enum hook_mode fast_mode =
        process.has_coroutines && mode != MODE_COUNTING ? MODE_GENERAL : mode;
    process.frames_hold_calls |= fast_mode != MODE_GENERAL;
    PUBLISH(control.fast_mode, fast_mode);
    PUBLISH(control.mode, mode);
}

void process_notice_fork(void) {
    if (!control.epoch) process.life.catch_up_with_fork();
}

bool process_has_failed(void) {
    return LOAD(process.error) && LOAD(control.epoch);  // with no epoch, the error is the parent's
}

void process_count_lost_call(void) {
    if (LOAD(control.mode) != MODE_CLOSED) COUNT(record->lost_calls);
}
