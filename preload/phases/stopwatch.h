// Stopwatches. Each keeps a lap for every phase of the threads that are bound to it.
#ifndef CALLPROF_STOPWATCH_H
#define CALLPROF_STOPWATCH_H

#define CALLPROF_TYPES_ONLY_
#include "preload/include/callprof.h"
#include "preload/phases/outline.h"

struct lap {
    struct outline outline;  // all but its name is made afresh by stopwatch_read
    uint64_t stamp;          // which use of this place it is; see stopwatch.c
    uint64_t time;           // ticks, unless a flag says otherwise
    uint32_t parent;         // the number of a lap, or 0
    // These belong to whoever holds the lock.
    uint64_t elapsed_ns;
    uint64_t settled_stamp;  // equal to `stamp` once `elapsed_ns` is final
    struct flat_key *key;
};

// What an open phase knows of its lap. It stays harmless if the stopwatch is reset or freed.
struct lap_handle {
    callprof_stopwatch *stopwatch;  // NULL when the phase has no lap
    struct lap *lap;
    uint64_t stamp, enclosing_stamp;
    uint64_t start_ticks;
};

struct stopwatch_binding {
    callprof_stopwatch *stopwatch;
    uint64_t life;
};

extern __thread struct stopwatch_binding stopwatch_binding __attribute__((visibility("hidden")));

static ALWAYS_INLINE bool stopwatch_may_be_bound(void) {
    return stopwatch_binding.stopwatch != NULL;
}

// What callprof.h leads to.
callprof_stopwatch *callprof_stopwatch_new(void);
void callprof_stopwatch_free(callprof_stopwatch *stopwatch);
void callprof_stopwatch_reset(callprof_stopwatch *stopwatch);
callprof_stopwatch *callprof_stopwatch_bind(callprof_stopwatch *stopwatch);
callprof_stopwatch *callprof_stopwatch_current(void);
double callprof_stopwatch_total(const callprof_stopwatch *stopwatch);
size_t callprof_stopwatch_format(const callprof_stopwatch *stopwatch, enum callprof_form form,
                                 char *buffer, size_t size);

// Whether the lap is still in the stopwatch that is bound to this thread.
bool lap_is_in_bound_stopwatch(const struct lap_handle *handle);

// These two add to the stopwatch that is bound to this thread, if there is one. `enclosing_stamp`
// is that of the thread's innermost open lap in it, or 0. `name` must last as long as the process.
void lap_begin(struct lap_handle *handle, uint64_t enclosing_stamp, const char *name, uint64_t now);
void lap_record(uint64_t enclosing_stamp, const char *name, uint64_t ns);

// Ends the lap, whichever stopwatch is bound by now, and empties the handle.
void lap_end(struct lap_handle *handle, uint64_t now);

// Links the laps so far under `root`, each with its `elapsed_ns`. They last while the lock is held.
void stopwatch_read(const callprof_stopwatch *stopwatch, struct outline *root);

#endif
