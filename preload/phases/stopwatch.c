// Keeps the stopwatches. Threads and signal handlers add laps with no lock and no system call;
// making, resetting, freeing and reading one are under the lock.
//
// A stopwatch is an array that only grows and is never unmapped. A reset starts a new round, which
// fills the same places again, and a freed stopwatch keeps its array for the next new one.
#include "preload/phases/stopwatch.h"

#include "preload/phases/timer_tree.h"
#include "preload/process/process.h"
#include "preload/process/record.h"
#include "preload/system/guard.h"
#include "preload/system/memory.h"

// Each chunk of the array is twice as long as the one before.
enum { FIRST_CHUNK_BITS = 3, CHUNK_LIMIT = 27 };

// A stamp is a round, above a lap's number in it. Both count from 1.
#define ROUND_STEP (UINT64_C(1) << 32)
#define STAMP_BY_MAKER (UINT64_C(1) << 31)
#define STAMP_BEING_WRITTEN UINT64_C(1)

// A lap's time is its start, or its length in nanoseconds.
#define TIME_OPEN (UINT64_C(1) << 63)
#define TIME_RECORDED (UINT64_C(1) << 62)

struct callprof_stopwatch {
    uint64_t latest_stamp;
    uint64_t owner_stamp;  // the owner's innermost open lap; none if it is of another round
    uint64_t life;         // tells each use of this memory from the others; 0 while it is free
    uint64_t maker;
    callprof_stopwatch *next_free;
    struct lap *chunks[CHUNK_LIMIT];
};

__thread struct stopwatch_binding stopwatch_binding;
// Set once the thread has made a stopwatch. Unlike a thread's id, it holds across a fork.
static __thread uint64_t maker_serial;

static uint64_t latest_serial;
static callprof_stopwatch *free_stopwatches;

static bool same_round(uint64_t one, uint64_t other) {
    return one / ROUND_STEP == other / ROUND_STEP;
}

static uint32_t number_of(uint64_t stamp) {
    return stamp % STAMP_BY_MAKER;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
static bool swap_if(uint64_t *word, uint64_t expected, uint64_t value) {
    return __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

static unsigned chunk_of(uint32_t number) {
    return 31 - __builtin_clz(number - 1 + (1U << FIRST_CHUNK_BITS)) - FIRST_CHUNK_BITS;
}

// NULL when the array is not that long.
static struct lap *lap_at(const callprof_stopwatch *stopwatch, uint32_t number) {
    unsigned chunk = chunk_of(number);
    struct lap *laps = chunk < CHUNK_LIMIT ? ACQUIRE(stopwatch->chunks[chunk]) : NULL;
    return laps ? &laps[number - 1 - (((1U << chunk) - 1) << FIRST_CHUNK_BITS)] : NULL;
}

static NEVER_INLINE struct lap *grow_to(callprof_stopwatch *stopwatch, uint32_t number) {
    GUARD();
    LOCK();
    unsigned chunk = chunk_of(number);
    if (chunk < CHUNK_LIMIT && !stopwatch->chunks[chunk]) {
        size_t size = sizeof(struct lap) << (FIRST_CHUNK_BITS + chunk);
        PUBLISH(stopwatch->chunks[chunk], memory_allocate(size));
    }
    struct lap *lap = lap_at(stopwatch, number);
    if (!lap && record) COUNT(record->lost_phases);
    return lap;
}

// Takes the next place for this thread alone. NULL when memory ran out or the stopwatch was freed.
static struct lap *claim_place(callprof_stopwatch *stopwatch, uint64_t *stamp) {
    for (;;) {
        *stamp = ACQUIRE(stopwatch->latest_stamp) + 1;
        if (LOAD(stopwatch->life) != stopwatch_binding.life) return NULL;
        struct lap *lap = lap_at(stopwatch, number_of(*stamp));
        if (!lap) lap = grow_to(stopwatch, number_of(*stamp));
        if (!lap) return NULL;
        // A thread that was held up before a reset may still be about to write here. Whichever of
        // the two comes second goes on to another place.
        uint64_t earlier = ACQUIRE(lap->stamp);
        if (swap_if(&stopwatch->latest_stamp, *stamp - 1, *stamp) &&
            earlier != STAMP_BEING_WRITTEN && swap_if(&lap->stamp, earlier, STAMP_BEING_WRITTEN)) {
            return lap;
        }
    }
}

static struct lap *add_lap(callprof_stopwatch *stopwatch, uint64_t parent_stamp, const char *name,
                           uint64_t time, uint64_t *stamp) {
    struct lap *lap = claim_place(stopwatch, stamp);
    if (!lap) return NULL;
    lap->outline.name = name;
    lap->parent = same_round(parent_stamp, *stamp) ? number_of(parent_stamp) : 0;
    STORE(lap->time, time);
    PUBLISH(lap->stamp, *stamp);
    return lap;
}

static callprof_stopwatch *bound_stopwatch(void) {
    callprof_stopwatch *bound = stopwatch_binding.stopwatch;
    return bound && LOAD(bound->life) == stopwatch_binding.life ? bound : NULL;
}

bool lap_is_in_bound_stopwatch(const struct lap_handle *handle) {
    return handle->stopwatch && handle->stopwatch == stopwatch_binding.stopwatch &&
           same_round(handle->stamp, LOAD(handle->stopwatch->latest_stamp));
}

void lap_begin(struct lap_handle *handle, uint64_t enclosing_stamp, const char *name,
               uint64_t now) {
    callprof_stopwatch *stopwatch = bound_stopwatch();
    if (!stopwatch) return;
    // A worker's phases are part of the maker's. Those of equal threads stand side by side.
    uint64_t owner = ACQUIRE(stopwatch->owner_stamp);
    uint64_t parent = !enclosing_stamp && owner & STAMP_BY_MAKER ? owner : enclosing_stamp;
    uint64_t stamp;
    struct lap *lap = add_lap(stopwatch, parent, name, TIME_OPEN | now, &stamp);
    if (!lap) return;
    if (LOAD(stopwatch->maker) == maker_serial) {
        stamp |= STAMP_BY_MAKER;
        PUBLISH(stopwatch->owner_stamp, stamp);
    } else if (!same_round(owner, stamp) || owner == enclosing_stamp) {
        swap_if(&stopwatch->owner_stamp, owner, stamp);
    }
    *handle = (struct lap_handle){stopwatch, lap, stamp, enclosing_stamp, now};
}

void lap_record(uint64_t enclosing_stamp, const char *name, uint64_t ns) {
    callprof_stopwatch *stopwatch = bound_stopwatch();
    if (!stopwatch) return;
    uint64_t parent = enclosing_stamp ? enclosing_stamp : ACQUIRE(stopwatch->owner_stamp);
    uint64_t stamp;
    add_lap(stopwatch, parent, name, TIME_RECORDED | ns, &stamp);
}

void lap_end(struct lap_handle *handle, uint64_t now) {
    callprof_stopwatch *stopwatch = LOAD(handle->stopwatch);
    if (!stopwatch) return;
    handle->stopwatch = NULL;
    // If the place has gone to another lap since, it holds another time.
    uint64_t start = handle->start_ticks;
    swap_if(&handle->lap->time, TIME_OPEN | start, now > start ? now - start : 0);
    if (LOAD(stopwatch->owner_stamp) == handle->stamp) {
        swap_if(&stopwatch->owner_stamp, handle->stamp, handle->enclosing_stamp);
    }
}

// An ended lap is converted only once, as the estimate of the counter's rate keeps improving.
static void update_elapsed(struct lap *lap, uint64_t now, double ns_per_tick) {
    if (lap->settled_stamp == lap->stamp) return;
    uint64_t time = LOAD(lap->time);
    uint64_t value = time & ~(TIME_OPEN | TIME_RECORDED);
    if (time & TIME_OPEN) {
        value = now > value ? now - value : 0;
    } else {
        lap->settled_stamp = lap->stamp;
    }
    lap->elapsed_ns = time & TIME_RECORDED ? value : (uint64_t)((double)value * ns_per_tick);
}

void stopwatch_read(const callprof_stopwatch *stopwatch, struct outline *root) {
    uint64_t latest = ACQUIRE(stopwatch->latest_stamp);
    double ns_per_tick = timer_ns_per_tick();
    uint64_t now = clock_wall_ticks();
    for (uint32_t number = 1; number <= number_of(latest); number++) {
        // A lap may not be whole yet. A parent is, as it was before its child took a place.
        struct lap *lap = lap_at(stopwatch, number);
        if (!same_round(ACQUIRE(lap->stamp), latest)) continue;
        lap->outline.first_child = lap->outline.last_child = lap->outline.next_sibling = NULL;
        outline_append(lap->parent ? &lap_at(stopwatch, lap->parent)->outline : root,
                       &lap->outline);
        update_elapsed(lap, now, ns_per_tick);
    }
}

static void start_round(callprof_stopwatch *stopwatch) {
    uint64_t stamp = (LOAD(stopwatch->latest_stamp) / ROUND_STEP + 1) * ROUND_STEP;
    PUBLISH(stopwatch->latest_stamp, stamp ? stamp : ROUND_STEP);
}

EXPORT callprof_stopwatch *callprof_stopwatch_new(void) {
    if (!LOAD(process.constructed)) return NULL;
    GUARD();
    LOCK();
    process_notice_fork();
    callprof_stopwatch *stopwatch =
        free_stopwatches ? free_stopwatches : memory_allocate(sizeof *stopwatch);
    if (!stopwatch) return NULL;
    free_stopwatches = stopwatch->next_free;
    if (!maker_serial) maker_serial = ++latest_serial;
    STORE(stopwatch->maker, maker_serial);
    STORE(stopwatch->life, ++latest_serial);
    start_round(stopwatch);
    return stopwatch;
}

EXPORT void callprof_stopwatch_free(callprof_stopwatch *stopwatch) {
    if (!stopwatch) return;
    GUARD();
    LOCK();
    if (!stopwatch->life) return;  // freed twice
    STORE(stopwatch->life, 0);
    start_round(stopwatch);
    stopwatch->next_free = free_stopwatches;
    PUBLISH(free_stopwatches, stopwatch);
}

EXPORT void callprof_stopwatch_reset(callprof_stopwatch *stopwatch) {
    if (!stopwatch) return;
    GUARD();
    LOCK();
    start_round(stopwatch);
}

EXPORT callprof_stopwatch *callprof_stopwatch_bind(callprof_stopwatch *stopwatch) {
    if (!LOAD(process.constructed)) return NULL;
    callprof_stopwatch *previous = bound_stopwatch();
    // In between, a signal handler finds none bound.
    STORE(stopwatch_binding.stopwatch, NULL);
    SIGNAL_FENCE();
    stopwatch_binding.life = stopwatch ? LOAD(stopwatch->life) : 0;
    SIGNAL_FENCE();
    if (stopwatch_binding.life) STORE(stopwatch_binding.stopwatch, stopwatch);
    return previous;
}

EXPORT callprof_stopwatch *callprof_stopwatch_current(void) {
    return LOAD(process.constructed) ? bound_stopwatch() : NULL;
}
