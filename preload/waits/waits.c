// Reads a thread's processor time after a long gap, and works out its wait.
#include "preload/waits/waits.h"

#include <sys/resource.h>

#include "preload/process/record.h"
#include "preload/shared/waiting.h"
#include "preload/system/kernel.h"
#include "preload/system/stepping.h"
#include "preload/tables/call_parts.h"

enum {
    // A reading takes about half a microsecond, so it adds at most 3% to a gap this long.
    LONG_GAP_NS = 20 * 1000,
    // A thread that waits in shorter gaps, as on a contended lock, is looked at more closely.
    CLOSEST_LOOK = 16,
    UNEXPLAINED_SHARE = 32,
    QUIET_READINGS = 64,
    CHARGE_ATTEMPTS = 3,
    RATE_SAMPLE_NS = 1 << 20,
    // Reading two clocks one after the other can be off by this much.
    NOISE_NS = 1000,
    FIRST_PREEMPTION_NS = 1000 * 1000,  // until the thread has seen one
};

static uint64_t long_gap_ticks, noise_ticks, rate_sample_ticks;

// False in a vfork child, which runs on its parent's tables but may not read its parent's clock.
static bool read_usage(const struct record_thread *owner, struct record_usage *usage) {
    struct record_usage raw = owner->waiting.settled;
    // In this order, being preempted in between can only make the wait come a gap late.
    raw.wall_ticks = clock_wall_ticks();
    raw.cpu_ns = clock_cpu_ns(owner->tid);
    *usage = waiting_paused_usage(&owner->waiting, raw);
    return raw.cpu_ns != 0;
}

static void read_own_switches(struct record_usage *usage) {
    struct rusage counts = {0};
    if (KERNEL(getrusage, RUSAGE_THREAD, &counts) != 0) return;
    usage->blocks = counts.ru_nvcsw;
    usage->preemptions = counts.ru_nivcsw;
}

// The rate from the thread's start will do for a short time, and is much quicker to use.
static uint64_t ticks_in(uint64_t ns) {
    return ns < RATE_SAMPLE_NS ? ns * rate_sample_ticks / RATE_SAMPLE_NS : clock_ticks_in(ns);
}

static uint64_t wait_between(const struct record_usage *before, const struct record_usage *after) {
    uint64_t work_ticks = ticks_in(excess_of(after->cpu_ns, before->cpu_ns));
    uint64_t ticks = excess_of(excess_of(after->wall_ticks, before->wall_ticks), work_ticks);
    return ticks > noise_ticks ? ticks : 0;
}

// A wait that is longer than the gap happened in shorter gaps, and has passed for work.
static void adjust_long_gap(struct record_thread *owner, uint64_t wait, uint64_t gap,
                            uint64_t wall) {
    if (settings.clock == RECORD_CLOCK_SAMPLED) return;
    uint64_t *quiet = &owner->waiting.quiet_readings;
    *quiet = wait ? 0 : *quiet + 1;
    if (excess_of(wait, gap + long_gap_ticks) > wall / UNEXPLAINED_SHARE) {
        owner->long_gap_ticks = later_of(owner->long_gap_ticks / 4, long_gap_ticks / CLOSEST_LOOK);
    } else if (*quiet >= QUIET_READINGS) {
        owner->long_gap_ticks = long_gap_ticks;
    }
}

static void learn_from_preemptions(struct record_waiting *waiting, uint64_t wait,
                                   const struct record_usage *now) {
    uint64_t preemptions = excess_of(now->preemptions, waiting->settled.preemptions);
    if (!preemptions || now->blocks != waiting->settled.blocks) return;
    waiting->preemption_ticks = (3 * waiting->preemption_ticks + wait / preemptions) / 4;
}

static void charge(const struct frame *top, struct record_usage usage, uint64_t gap) {
    struct record_waiting *waiting = &top->owner->waiting;
    struct record_usage before = waiting->settled;
    uint64_t wait = wait_between(&before, &usage);
    adjust_long_gap(top->owner, wait, gap, excess_of(usage.wall_ticks, before.wall_ticks));
    wait = lesser_of(wait, gap);
    if (wait) read_own_switches(&usage);
    uint64_t preempted = waiting_preempted_part(waiting, wait, &usage);
    learn_from_preemptions(waiting, wait, &usage);
    processor_add(&waiting->charged_ticks, wait);
    waiting->settled = usage;
    SIGNAL_FENCE();
    processor_add(&top->tally->waited_ticks, wait);
    processor_add(&top->tally->preempted_ticks, preempted);
    if (!wait) return;
    struct record_call_parts *parts = call_parts_of(top->record, top->owner);
    parts->waited_ticks += wait;
    parts->preempted_ticks += preempted;
}

static void charge_gap(const struct frame *top) {
    struct record_thread *owner = top->owner;
    uint64_t last = LOAD(owner->last_ticks);
    uint64_t now = clock_ticks(owner);
    struct record_usage usage;
    // The swap fails if a handler's hook has come meanwhile, and so has charged this gap.
    if (now > last && read_usage(owner, &usage) &&
        processor_commit(&owner->last_ticks, last, now)) {
        charge(top, usage, now - last);
    }
}

static uint64_t give_up(struct record_thread *owner) {
    // It is NULL in the child of a handler that has just forked.
    struct record_header *header = LOAD(record);
    if (header) STORE(header->no_waits, true);
    STORE(owner->long_gap_ticks, UINT64_MAX);
    return clock_ticks(owner);
}

// Asking for its processor time makes the kernel notice that a thread has had its turn. So it is
// often preempted right here, and that wait must not pass for work.
uint64_t waits_charge(const struct frame *top) {
    if (UNLIKELY(thread_is_being_stepped())) return give_up(top->owner);
    for (int attempt = 1;; attempt++) {
        charge_gap(top);
        uint64_t now = clock_ticks(top->owner);
        if (attempt == CHARGE_ATTEMPTS || !gap_is_long(top->owner, now)) return now;
    }
}

uint64_t waits_so_far(const struct record_thread *owner, uint64_t now) {
    uint64_t gap = excess_of(now, LOAD(owner->last_ticks));
    struct record_usage usage;
    if (gap <= owner->long_gap_ticks || !read_usage(owner, &usage)) return 0;
    return lesser_of(wait_between(&owner->waiting.settled, &usage), gap);
}

void waits_start(struct record_thread *owner) {
    owner->waiting = (struct record_waiting){0};
    if (settings.clock == RECORD_CLOCK_CPU || settings.clock == RECORD_CLOCK_FAST) return;
    if (settings.no_waits) return;
    long_gap_ticks = clock_ticks_in(LONG_GAP_NS);
    rate_sample_ticks = clock_ticks_in(RATE_SAMPLE_NS);
    noise_ticks = clock_ticks_in(NOISE_NS);
    owner->waiting.preemption_ticks = clock_ticks_in(FIRST_PREEMPTION_NS);
    // The sampled clock moves only in steps longer than that.
    owner->long_gap_ticks = settings.clock == RECORD_CLOCK_SAMPLED ? 0 : long_gap_ticks;
    read_own_switches(&owner->waiting.settled);
    read_usage(owner, &owner->waiting.settled);
}

// The kernel's counts start from 0 in a new process.
void waits_start_at_fork(struct record_thread *owner) {
    bool counter = settings.clock == RECORD_CLOCK_COUNTER;
    owner->waiting.settled =
        (struct record_usage){.wall_ticks = counter ? process.start.counter : process.start.ns};
}

void waits_switch(struct record_thread *owner, bool disabled) {
    if (owner->long_gap_ticks == UINT64_MAX) return;
    struct record_waiting *waiting = &owner->waiting;
    STORE(waiting->wall_pause, record_pause(waiting->wall_pause, clock_wall_ticks(), disabled));
    STORE(waiting->cpu_pause, record_pause(waiting->cpu_pause, clock_cpu_ns(owner->tid), disabled));
}

void waits_note_exit(struct record_thread *owner) {
    static char status[8192];
    struct record_sighting seen = {.hook_ticks = LOAD(owner->last_ticks)};
    if (!gap_is_long(owner, clock_ticks(owner)) || !read_usage(owner, &seen.usage)) return;
    long size = kernel_read_thread_file(owner->tid, "status", status, sizeof status - 1);
    status[size > 0 ? size : 0] = '\0';
    // Without /proc, the likelier kind.
    if (!waiting_read_switches(status, &seen.usage)) seen.usage.blocks++;
    owner->waiting.seen = seen;
}
