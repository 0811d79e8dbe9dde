// When a record ends, and how its ticks become nanoseconds.
#ifndef CALLPROF_TIMELINE_H
#define CALLPROF_TIMELINE_H

#include "report/record/record_file.h"

struct timeline {
    const struct record_header *header;
    bool live;
    double ns_per_counter_tick;
    // Now for a live process. When nobody saw it end, the last time that it is known to have run.
    struct record_moment end;
};

struct timeline timeline_read(struct record_file *file);

// Ticks are differences of unsigned numbers, so one that came out negative gives 0.
uint64_t timeline_ns(const struct timeline *timeline, uint64_t ticks);
double timeline_ns_per_tick(const struct timeline *timeline);
uint64_t timeline_wall_ns(const struct timeline *timeline);
uint64_t timeline_span_ns(uint64_t from_ns, uint64_t to_ns);

// The thread's clock at the end, or now.
uint64_t timeline_thread_ticks(const struct timeline *timeline, const struct record_thread *thread);

#endif
