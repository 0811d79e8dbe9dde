// Follows all of a command's threads through the kernel's events, and makes stretches of their
// time.
#ifndef CALLPROF_TRACKER_H
#define CALLPROF_TRACKER_H

#include "report/sampling/task.h"

struct tracker {
    struct task_context context;  // whose stretches are for the caller to take
    uint64_t lost_switches;
    // The rest is private.
    uint64_t lost_samples;  // as the kernel has told
    bool has_lost_samples;
    struct events *events;
    struct code_files *files;
    GHashTable *processes;  // struct running_process, by pid
    GHashTable *tasks;      // struct task, by tid
    GHashTable *sleepers;   // the set of blocked tasks whose stack has yet to be read
};

// `events` must outlast it, and it must outlast every stretch that it has made.
struct tracker *tracker_new(struct events *events);
void tracker_free(struct tracker *tracker);

// Takes in the events up to `until_ns`, which must have passed.
void tracker_drain(struct tracker *tracker, uint64_t until_ns);

// Reads the stacks of threads that have gone to sleep, for no longer than up to `deadline_ns`.
void tracker_look(struct tracker *tracker, uint64_t deadline_ns);

// task_settle for every thread. `until_ns` is that of the last drain.
void tracker_settle(struct tracker *tracker, uint64_t until_ns, bool wholly);

uint64_t tracker_lost_samples(const struct tracker *tracker);

// An empty array of struct stretch, which owns what its elements refer to.
GArray *stretches_new(void);

#endif
