// When a record ends, and how its ticks become nanoseconds.
#ifndef CALLPROF_TIMEBASE_H
#define CALLPROF_TIMEBASE_H

#include "report/record/record_file.h"

// What an onlooker knows of a process that its record cannot say. All zeros when there is none.
struct sighting {
    int32_t pid;               // its number here, which differs from its own in a container
    const char *root;          // the folder that stands for its `/`, if that is not ours
    const char *record_name;   // for messages, if the record is opened by another path
    struct record_moment end;  // when it was seen to be gone
};

struct timebase {
    const struct record_header *header;
    struct sighting sighting;
    bool live;
    bool unobserved;    // it has ended, and nobody knows when
    uint64_t start_ns;  // of the process, or of a window on it
    double ns_per_counter_tick;
    // Now for a live process. When nobody saw it end, the last time that it is known to have run.
    struct record_moment end;
};

struct timebase timebase_read(struct record_file *file, struct sighting sighting);

// A moment in the ticks that the process uses for wall time.
static inline uint64_t record_wall_ticks(const struct record_header *header,
                                         struct record_moment moment) {
    return header->clock == RECORD_CLOCK_COUNTER ? moment.counter : moment.ns;
}

// Ticks are differences of unsigned numbers, so one that came out negative gives 0.
uint64_t timebase_ns(const struct timebase *timebase, uint64_t ticks);
double timebase_ns_per_tick(const struct timebase *timebase);
uint64_t timebase_wall_ns(const struct timebase *timebase);
uint64_t timebase_span_ns(uint64_t from_ns, uint64_t to_ns);

// The thread's clock at the end, or now.
uint64_t timebase_thread_ticks(const struct timebase *timebase, const struct record_thread *thread);

#endif
