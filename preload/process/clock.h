// The clocks. A thread's ticks leave out the stretches in which recording was disabled.
#ifndef CALLPROF_CLOCK_H
#define CALLPROF_CLOCK_H

#include <time.h>

#include "preload/process/settings.h"
#include "preload/shared/processor.h"
#include "preload/system/control.h"

// Falls back from the processor's counter to CLOCK_MONOTONIC if the kernel does not trust it.
void clock_choose(void);

// 0 for the clock of a thread that is gone.
uint64_t clock_read_ns(clockid_t clock);
struct record_moment clock_moment(void);

// Wall time, whatever clock the function tables use.
static ALWAYS_INLINE uint64_t clock_wall_ticks(void) {
    if (LIKELY(settings.clock == RECORD_CLOCK_COUNTER)) return processor_counter();
    return clock_read_ns(CLOCK_MONOTONIC);
}

// The processor time of a thread of this process; 0 for any other.
uint64_t clock_cpu_ns(int32_t tid);

static ALWAYS_INLINE uint64_t clock_sampled(const struct record_thread *owner) {
    return owner->sampled.ns;
}

// The ticks of any running thread, disabled stretches included.
uint64_t clock_raw_ticks(const struct record_thread *owner);

static ALWAYS_INLINE uint64_t clock_ticks(const struct record_thread *owner) {
    uint64_t pause = LOAD(owner->pause);
    bool counter = settings.clock == RECORD_CLOCK_COUNTER;
    return record_paused_ticks(pause, counter ? processor_counter() : clock_raw_ticks(owner));
}

// The same, sooner, for a hook that knows its mode. MODE_GENERAL is always right.
static ALWAYS_INLINE uint64_t clock_ticks_as(enum hook_mode mode,
                                             const struct record_thread *owner) {
    if (mode == MODE_SAMPLED) return clock_sampled(owner);
    return mode == MODE_COUNTER ? processor_counter() : clock_ticks(owner);
}

static ALWAYS_INLINE bool clock_is_stopped(const struct record_thread *owner) {
    return LOAD(owner->pause) & RECORD_CLOCK_STOPPED;
}

// In whole numbers, since a hook must not raise the program's floating-point exceptions.
uint64_t clock_ticks_in(uint64_t ns);

// Takes the time since `ticks` off the calling thread's clock, as it was the profiler's own. Only
// the general hooks honour that. Call it under the lock.
void clock_leave_out_since(struct record_thread *owner, uint64_t ticks);

#endif
