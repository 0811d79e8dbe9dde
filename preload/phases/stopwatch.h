// Stopwatches. Each keeps a lap for every phase of the threads that are bound to it.
#ifndef CALLPROF_STOPWATCH_H
#define CALLPROF_STOPWATCH_H

#define CALLPROF_TYPES_ONLY_
#include "preload/include/callprof.h"
#include "preload/phases/outline.h"

// Laps and stopwatches are reused but never unmapped, and each use has its own serial number. So
// whoever holds one with its number can tell that it has been reset or freed meanwhile.
struct lap {
    struct outline outline;
    uint64_t serial;  // 0 while unused
    callprof_stopwatch *stopwatch;
    struct lap *enclosing;  // the same thread's open lap when this one began, or NULL
    bool open, by_maker;
    uint64_t start_ns, elapsed_ns;
    struct flat_key *key;  // for the flat form's use
};

struct lap_handle {
    struct lap *lap;
    uint64_t serial;
};

struct callprof_stopwatch {
    struct lap root;     // whose serial number is the stopwatch's
    uint64_t maker;      // the thread that made it
    struct lap *leader;  // the owner's innermost open lap, or NULL
    callprof_stopwatch *next_unused;
};

struct stopwatch_binding {
    callprof_stopwatch *stopwatch;
    uint64_t serial;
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

// Call these three under the lock. They act on the stopwatch that is bound to this thread, if any.
// `name` must last as long as the process.
struct lap *lap_in_bound_stopwatch(struct lap_handle handle);
struct lap_handle lap_begin(struct lap *enclosing, const char *name);
void lap_record(struct lap *enclosing, const char *name, uint64_t ns);

// Ends the lap, wherever its stopwatch is bound by now, and empties the handle.
void lap_end(struct lap_handle *handle);

#endif
