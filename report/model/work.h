// Tells a profile's work from its waiting, and the waits that matter from those of idle threads.
#ifndef CALLPROF_WORK_H
#define CALLPROF_WORK_H

#include "report/model/table.h"

// Where work was not told from waiting, as in a version 1 profile, self time stands in for it.
static inline uint64_t work_or_self(uint64_t worktime_ns, uint64_t tottime_ns) {
    return is_measured(worktime_ns) ? worktime_ns : tottime_ns;
}

// The work of the functions that have times, whether or not their rows were thinned out.
// NOT_MEASURED if none has, or if one has only its self time.
uint64_t table_work_ns(const struct table *table);

// SORT_WORKTIME, or SORT_TOTTIME for a table whose work is unknown.
enum sort_column table_work_order(const struct table *table);

// Whether a wait is long enough to be shown, as a part of `whole_ns`.
bool wait_is_notable(uint64_t wait_ns, uint64_t whole_ns);

// Whether a notable part of a self time is not work.
bool self_time_has_waits(uint64_t worktime_ns, uint64_t tottime_ns);

// An idle thread is one that spent its life blocked, while another did the work.
struct waits {
    bool *is_idle;  // by thread index
    guint idle_threads;
    uint64_t *idle_ns;  // by function id: its self time on idle threads
    // The rest is about the other threads.
    uint64_t *blocked_ns;  // by function id
    struct edge sum;       // of their edges that tell waiting from work
};

struct waits *waits_new(const struct profile *profile);
void waits_free(struct waits *waits);

typedef struct waits Waits;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Waits, waits_free)

#endif
