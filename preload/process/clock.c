// The clocks.
#include "preload/process/clock.h"

#include "preload/process/process.h"
#include "preload/shared/moment.h"
#include "preload/system/kernel.h"
#include "preload/system/libc.h"
#include "preload/system/text.h"

// The kernel takes the counter off this list once it has seen it drift or stop. The source in use
// would say too little: a guest often prefers its hypervisor's clock to a sound counter.
static bool kernel_trusts_counter(void) {
    char sources[128] = " ";
    kernel_read_file("/sys/devices/system/clocksource/clocksource0/available_clocksource",
                     sources + 1, sizeof sources - 2);
    for (const char *rest = sources; *rest; rest++) {
        if (text_after(rest, " " COUNTER_CLOCK_SOURCE " ")) return true;
    }
    return false;
}

void clock_choose(void) {
    if (settings.clock == RECORD_CLOCK_COUNTER && !kernel_trusts_counter()) {
        settings.clock = RECORD_CLOCK_MONOTONIC;
    }
}

uint64_t clock_read_ns(clockid_t clock) {
    struct timespec time = {0};
    // libc spares the others a system call, and cannot fail (and so set errno) for them.
    if (clock < 0) {
        KERNEL(clock_gettime, clock, &time);
    } else {
        libc.clock_gettime(clock, &time);
    }
    return timespec_ns(time);
}

struct record_moment clock_moment(void) {
    return moment_read(libc.clock_gettime);
}

// The kernel's numbering, which pthread_getcpuclockid also uses.
uint64_t clock_cpu_ns(int32_t tid) {
    const unsigned thread_run_time = 6;
    return clock_read_ns((clockid_t)(~(unsigned)tid << 3 | thread_run_time));
}

// A vfork child runs on its parent's tables, but may not read its parent's clock. For it, time
// stands at the last hook.
static uint64_t cpu_ticks(const struct record_thread *owner) {
    uint64_t ns = clock_cpu_ns(owner->tid);
    const struct record_frame *top = ACQUIRE(owner->top);
    if (ns || !top) return ns;
    uint64_t start = top->start_ticks;
    uint64_t last = start > owner->last_ticks ? start : owner->last_ticks;
    return last + (clock_is_stopped(owner) ? 0 : owner->pause);
}

uint64_t clock_raw_ticks(const struct record_thread *owner) {
    switch (settings.clock) {
    case RECORD_CLOCK_COUNTER:
        return processor_counter();
    case RECORD_CLOCK_MONOTONIC:
        return clock_read_ns(CLOCK_MONOTONIC);
    case RECORD_CLOCK_CPU:
        return cpu_ticks(owner);
    default:
        return clock_sampled(owner);
    }
}

uint64_t clock_ticks_in(uint64_t ns) {
    if (settings.clock != RECORD_CLOCK_COUNTER) return ns;
    struct record_moment now = clock_moment();
    return (unsigned __int128)ns * (now.counter - process.start.counter) /
           (now.ns - process.start.ns + 1);
}

void clock_leave_out_since(struct record_thread *owner, uint64_t ticks) {
    if (!clock_is_stopped(owner)) STORE(owner->pause, clock_raw_ticks(owner) - ticks);
}
