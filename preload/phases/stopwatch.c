// Keeps the stopwatches and their laps. Threads share them, so every change is made under the lock.
#include "preload/phases/stopwatch.h"

#include "preload/process/clock.h"
#include "preload/process/process.h"
#include "preload/process/record.h"
#include "preload/system/guard.h"
#include "preload/system/memory.h"

__thread struct stopwatch_binding stopwatch_binding;
// Set once the thread has made a stopwatch. Unlike a thread's id, it holds across a fork.
static __thread uint64_t maker_serial;

static uint64_t latest_serial;
static callprof_stopwatch *unused_stopwatches;
static struct outline *unused_laps;  // linked through next_sibling

static struct lap *lap_of(struct lap_handle handle) {
    return handle.lap && handle.lap->serial == handle.serial ? handle.lap : NULL;
}

static struct lap *add_lap(callprof_stopwatch *stopwatch, struct lap *parent, const char *name) {
    struct lap *lap = unused_laps ? (struct lap *)unused_laps : memory_allocate(sizeof *lap);
    if (!lap) {
        if (record) COUNT(record->lost_phases);
        return NULL;
    }
    unused_laps = lap->outline.next_sibling;
    SIGNAL_FENCE();
    *lap = (struct lap){.outline.name = name, .serial = ++latest_serial, .stopwatch = stopwatch};
    outline_append(parent ? &parent->outline : &stopwatch->root.outline, &lap->outline);
    return lap;
}

// Each step leaves the lists sound, for the sake of a child that another thread forks meanwhile.
static void release_laps(callprof_stopwatch *stopwatch) {
    struct outline *root = &stopwatch->root.outline;
    struct outline *node = root->first_child;
    STORE(stopwatch->leader, NULL);
    STORE(root->last_child, NULL);
    PUBLISH(root->first_child, NULL);
    while (node && node != root) {
        struct outline *next = node->first_child;
        node->first_child = NULL;
        if (!next) {
            next = node->next_sibling ? node->next_sibling : node->parent;
            ((struct lap *)node)->serial = 0;
            node->next_sibling = unused_laps;
            PUBLISH(unused_laps, node);
        }
        node = next;
    }
}

struct lap *lap_in_bound_stopwatch(struct lap_handle handle) {
    struct lap *lap = lap_of(handle);
    return lap && lap->stopwatch == callprof_stopwatch_current() ? lap : NULL;
}

struct lap_handle lap_begin(struct lap *enclosing, const char *name) {
    callprof_stopwatch *stopwatch = callprof_stopwatch_current();
    if (!stopwatch) return (struct lap_handle){0};
    // A worker's phases are part of the maker's. Those of equal threads stand side by side.
    struct lap *leader = stopwatch->leader;
    struct lap *makers = leader && leader->by_maker ? leader : NULL;
    struct lap *lap = add_lap(stopwatch, enclosing ? enclosing : makers, name);
    if (!lap) return (struct lap_handle){0};
    lap->enclosing = enclosing;
    lap->by_maker = stopwatch->maker == maker_serial;
    if (!leader || leader == enclosing || lap->by_maker) stopwatch->leader = lap;
    lap->start_ns = clock_read_ns(CLOCK_MONOTONIC);
    lap->open = true;
    return (struct lap_handle){lap, lap->serial};
}

void lap_record(struct lap *enclosing, const char *name, uint64_t ns) {
    callprof_stopwatch *stopwatch = callprof_stopwatch_current();
    if (!stopwatch) return;
    struct lap *lap = add_lap(stopwatch, enclosing ? enclosing : stopwatch->leader, name);
    if (lap) lap->elapsed_ns = ns;
}

void lap_end(struct lap_handle *handle) {
    uint64_t now_ns = clock_read_ns(CLOCK_MONOTONIC);
    GUARD();
    LOCK();
    struct lap *lap = lap_of(*handle);
    handle->lap = NULL;
    if (!lap) return;
    lap->elapsed_ns = now_ns - lap->start_ns;
    lap->open = false;
    if (lap->stopwatch->leader == lap) lap->stopwatch->leader = lap->enclosing;
}

EXPORT callprof_stopwatch *callprof_stopwatch_new(void) {
    if (!LOAD(process.constructed)) return NULL;
    GUARD();
    LOCK();
    process_notice_fork();
    callprof_stopwatch *stopwatch =
        unused_stopwatches ? unused_stopwatches : memory_allocate(sizeof *stopwatch);
    if (!stopwatch) return NULL;
    unused_stopwatches = stopwatch->next_unused;
    if (!maker_serial) maker_serial = ++latest_serial;
    stopwatch->maker = maker_serial;
    STORE(stopwatch->root.serial, ++latest_serial);
    return stopwatch;
}

EXPORT void callprof_stopwatch_free(callprof_stopwatch *stopwatch) {
    if (!stopwatch) return;
    GUARD();
    LOCK();
    if (!stopwatch->root.serial) return;  // freed twice
    STORE(stopwatch->root.serial, 0);
    release_laps(stopwatch);
    stopwatch->next_unused = unused_stopwatches;
    PUBLISH(unused_stopwatches, stopwatch);
}

EXPORT void callprof_stopwatch_reset(callprof_stopwatch *stopwatch) {
    if (!stopwatch) return;
    GUARD();
    LOCK();
    release_laps(stopwatch);
}

EXPORT callprof_stopwatch *callprof_stopwatch_bind(callprof_stopwatch *stopwatch) {
    if (!LOAD(process.constructed)) return NULL;
    GUARD();
    callprof_stopwatch *previous = callprof_stopwatch_current();
    uint64_t serial = stopwatch ? LOAD(stopwatch->root.serial) : 0;
    stopwatch_binding = (struct stopwatch_binding){serial ? stopwatch : NULL, serial};
    return previous;
}

EXPORT callprof_stopwatch *callprof_stopwatch_current(void) {
    callprof_stopwatch *bound = LOAD(process.constructed) ? stopwatch_binding.stopwatch : NULL;
    if (!bound || LOAD(bound->root.serial) == stopwatch_binding.serial) return bound;
    stopwatch_binding.stopwatch = NULL;  // it was freed, and phases need not ask again
    return NULL;
}
