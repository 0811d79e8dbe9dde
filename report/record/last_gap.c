// Works out a thread's last wait from the sightings of it.
//
// A running thread is looked at now, and one that lasted until `exit` was looked at then. One that
// was killed is taken to have gone on as it did when `callprof run` last looked.
#include "report/record/last_gap.h"

#include "preload/shared/processor.h"
#include "preload/shared/waiting.h"
#include "report/record/procfs.h"

bool last_gap_sight(const struct record_header *header, int32_t pid,
                    const struct record_thread *thread, const struct record_sighting *earlier,
                    struct record_sighting *sighting) {
    uint64_t hook_ticks = LOAD(thread->last_ticks);
    struct record_usage usage = earlier->usage;
    usage.wall_ticks = record_wall_ticks(header, record_moment_for(header, record_moment_now()));
    usage.cpu_ns = procfs_cpu_ns(pid, thread->tid);
    if (!usage.cpu_ns) return false;
    usage = waiting_paused_usage(&thread->waiting, usage);
    // A thread that has not run has not been switched either.
    if (usage.cpu_ns != earlier->usage.cpu_ns) {
        g_autofree char *status = procfs_thread_file(pid, thread->tid, "status");
        if (!status || !waiting_read_switches(status, &usage)) return false;
    }
    *sighting = (struct record_sighting){hook_ticks, usage};
    return true;
}

static uint64_t ticks_in(const struct timebase *timebase, uint64_t ns) {
    double ticks = (double)ns / MAX(timebase_ns_per_tick(timebase), 1e-3);
    return (uint64_t)MIN(ticks, 0x1p62);
}

static uint64_t wait_between(const struct timebase *timebase, const struct record_usage *before,
                             const struct record_usage *after) {
    return excess_of(excess_of(after->wall_ticks, before->wall_ticks),
                     ticks_in(timebase, excess_of(after->cpu_ns, before->cpu_ns)));
}

static uint64_t share_of(uint64_t ticks, uint64_t part, uint64_t whole) {
    return whole ? (uint64_t)((unsigned __int128)ticks * MIN(part, whole) / whole) : 0;
}

static bool is_in_gap(const struct record_sighting *sighting, const struct record_thread *thread) {
    return sighting->usage.wall_ticks && sighting->hook_ticks == thread->last_ticks;
}

static struct record_tally from_sightings(const struct timebase *timebase,
                                          const struct record_thread *thread, uint64_t gap) {
    const struct record_waiting *waiting = &thread->waiting;
    const struct record_usage *seen = &waiting->seen.usage;
    uint64_t end = record_paused_ticks(waiting->wall_pause,
                                       record_wall_ticks(timebase->header, timebase->end));
    uint64_t unseen = MIN(excess_of(end, seen->wall_ticks), gap);
    uint64_t seen_wait = MIN(wait_between(timebase, &waiting->settled, seen), gap - unseen);

    const struct record_usage *before = &waiting->seen_before.usage;
    uint64_t unseen_wait = is_in_gap(&waiting->seen_before, thread)
                               ? share_of(unseen, wait_between(timebase, before, seen),
                                          excess_of(seen->wall_ticks, before->wall_ticks))
                               : share_of(unseen, seen_wait, gap - unseen);
    uint64_t wait = seen_wait + unseen_wait;
    return (struct record_tally){.waited_ticks = wait,
                                 .preempted_ticks = waiting_preempted_part(waiting, wait, seen)};
}

// Nobody looked. Under `callprof run` the gap is then short. Otherwise it is that of a thread that
// made no call while another did, which is most often a parked one.
static struct record_tally from_past(const struct timebase *timebase,
                                     const struct record_tally *past, uint64_t gap) {
    uint64_t self_ticks = excess_of(past->total_ticks, past->child_ticks);
    if (!self_ticks && !past->waited_ticks)
        return (struct record_tally){.waited_ticks = timebase->unobserved ? gap : 0};
    uint64_t blocked = excess_of(past->waited_ticks, past->preempted_ticks);
    return (struct record_tally){.waited_ticks = share_of(gap, blocked, MAX(self_ticks, blocked))};
}

struct record_tally last_gap_wait(const struct timebase *timebase,
                                  const struct record_thread *thread, uint64_t now,
                                  const struct record_tally *past) {
    uint64_t gap = excess_of(now, thread->last_ticks);
    if (gap <= thread->long_gap_ticks) return (struct record_tally){0};
    struct record_thread copy = *thread;
    if (timebase->live) {
        last_gap_sight(timebase->header, timebase->sighting.pid, thread,
                       &(struct record_sighting){0}, &copy.waiting.seen);
    }
    return is_in_gap(&copy.waiting.seen, &copy) ? from_sightings(timebase, &copy, gap)
                                                : from_past(timebase, past, gap);
}
