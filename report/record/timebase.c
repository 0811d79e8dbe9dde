// When a record ends, and how its ticks become nanoseconds.
#include "report/record/timebase.h"

#include "preload/shared/processor.h"
#include "report/record/procfs.h"

// Keeps a damaged record's times from overflowing once they are summed: about two years.
#define TIME_LIMIT_NS 0x1p56

static uint64_t scale(uint64_t ticks, double factor) {
    double scaled = (double)(int64_t)ticks * factor + 0.5;
    return scaled > 0 ? (uint64_t)MIN(scaled, TIME_LIMIT_NS) : 0;
}

static double counter_rate(struct record_moment from, struct record_moment to) {
    if (to.counter <= from.counter || to.ns <= from.ns) return 1;
    return (double)(to.ns - from.ns) / (double)(to.counter - from.counter);
}

struct last_seen {
    struct record_file *file;
    uint64_t ticks;
};

static void note_last_hook(void *item, uint64_t address, void *context) {
    (void)address;
    const struct record_thread *thread = item;
    struct last_seen *last = context;
    if (thread->state == RECORD_THREAD_UNUSED || thread->pause & RECORD_CLOCK_STOPPED) return;
    const struct record_frame *top = record_file_at(last->file, thread->top, sizeof *top);
    uint64_t ticks = top ? MAX(thread->last_ticks, top->start_ticks) : 0;
    last->ticks = MAX(last->ticks, ticks + thread->pause);
}

static void note_last_phase(void *item, uint64_t address, void *context) {
    (void)address;
    const struct record_timer_tally *tally = item;
    uint64_t *ticks = context;
    *ticks = MAX(*ticks, MAX(tally->start_ticks, tally->last_ticks));
}

static void extend_to_last_hook(struct record_file *file, struct timebase *timebase) {
    struct last_seen last = {.file = file};
    struct record_moment *end = &timebase->end;
    record_file_visit(file, &file->header->threads, sizeof(struct record_thread), note_last_hook,
                      &last);
    // Of these two clocks' ticks, only the phases' tell the time.
    if (file->header->clock == RECORD_CLOCK_CPU || file->header->clock == RECORD_CLOCK_SAMPLED) {
        last.ticks = 0;
    }
    record_file_visit(file, &file->header->timer_tallies, sizeof(struct record_timer_tally),
                      note_last_phase, &last.ticks);
    if (file->header->clock == RECORD_CLOCK_COUNTER && last.ticks > end->counter) {
        end->ns += scale(last.ticks - end->counter, timebase->ns_per_counter_tick);
        end->counter = last.ticks;
    } else if (file->header->clock != RECORD_CLOCK_COUNTER) {
        end->ns = MAX(end->ns, last.ticks);
    }
}

struct timebase timebase_read(struct record_file *file, struct sighting sighting) {
    const struct record_header *header = file->header;
    // In this order, a process that exits in between is not taken for one that vanished.
    bool locked = record_is_live_under(sighting.root, file->path);
    bool ended = ACQUIRE(header->ending) != RECORD_NOT_ENDED;
    if (!sighting.pid) sighting.pid = header->pid;
    struct timebase timebase = {
        .header = header,
        .sighting = sighting,
        .live = !ended && locked,
        .unobserved = !ended && !locked && !sighting.end.ns,
        .start_ns = header->start.ns,
        .end = !ended && sighting.end.ns ? record_moment_for(header, sighting.end) : header->latest,
    };
    if (timebase.live) timebase.end = record_moment_for(header, record_moment_now());
    timebase.ns_per_counter_tick = counter_rate(header->start, timebase.end);
    if (timebase.unobserved) extend_to_last_hook(file, &timebase);
    return timebase;
}

double timebase_ns_per_tick(const struct timebase *timebase) {
    return timebase->header->clock == RECORD_CLOCK_COUNTER ? timebase->ns_per_counter_tick : 1;
}

uint64_t timebase_ns(const struct timebase *timebase, uint64_t ticks) {
    return scale(ticks, timebase_ns_per_tick(timebase));
}

uint64_t timebase_span_ns(uint64_t from_ns, uint64_t to_ns) {
    return scale(to_ns - from_ns, 1);
}

uint64_t timebase_wall_ns(const struct timebase *timebase) {
    return timebase_span_ns(timebase->start_ns, timebase->end.ns);
}

static uint64_t raw_ticks(const struct timebase *timebase, const struct record_thread *thread) {
    struct record_moment now =
        timebase->live ? record_moment_for(timebase->header, record_moment_now()) : timebase->end;
    switch (timebase->header->clock) {
    case RECORD_CLOCK_COUNTER:
        return now.counter;
    case RECORD_CLOCK_MONOTONIC:
        return now.ns;
    case RECORD_CLOCK_CPU:
        return timebase->live ? procfs_cpu_ns(timebase->sighting.pid, thread->tid) : 0;
    default:
        return thread->sampled.ns;
    }
}

uint64_t timebase_thread_ticks(const struct timebase *timebase,
                               const struct record_thread *thread) {
    if (thread->state != RECORD_THREAD_RUNNING) return thread->last_ticks;
    uint64_t ticks = record_paused_ticks(thread->pause, raw_ticks(timebase, thread));
    return (int64_t)ticks > (int64_t)thread->last_ticks ? ticks : thread->last_ticks;
}
