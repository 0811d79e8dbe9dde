// Drives the tracker from a thread of its own.
#include "report/sampling/collector.h"

#include "report/record/record_file.h"
#include "report/sampling/tracker.h"

enum {
    SETTLE_NS = 250 * 1000 * 1000,
    LONGEST_LOOK_NS = 2 * 1000 * 1000,
    PAUSE_PER_LOOK = 10,       // reading sleepers' stacks takes at most a tenth of a processor
    MOST_WAITING = 64 * 1024,  // stretches; beyond that, the kernel's buffers fill and it counts
};

struct collector {
    GThread *thread;  // NULL once it has stopped
    GMutex lock;      // of all that follows
    GCond stop_asked;
    bool stops;
    struct tracker *tracker;
    uint64_t next_look_ns, next_settle_ns;
};

static void take_turn(struct collector *collector) {
    struct tracker *tracker = collector->tracker;
    if (tracker->context.stretches->len > MOST_WAITING) return;
    uint64_t now_ns = record_moment_now().ns;
    tracker_drain(tracker, now_ns);
    if (now_ns >= collector->next_settle_ns) {
        tracker_settle(tracker, now_ns, false);
        collector->next_settle_ns = now_ns + SETTLE_NS;
    }
    now_ns = record_moment_now().ns;
    if (now_ns < collector->next_look_ns) return;
    tracker_look(tracker, now_ns + LONGEST_LOOK_NS);
    // The rest of a look that took long was spent waiting for a processor.
    uint64_t spent_ns = MIN(record_moment_now().ns - now_ns, LONGEST_LOOK_NS);
    collector->next_look_ns = now_ns + spent_ns * PAUSE_PER_LOOK;
}

// The pauses vary, so as not to fall into step with a program that sleeps by a timer.
static void *collect(void *context) {
    enum { PAUSE_US = TASK_LOOK_NS / 1000 };
    struct collector *collector = context;
    g_mutex_lock(&collector->lock);
    while (!collector->stops) {
        take_turn(collector);
        int64_t pause_us = g_random_int_range(PAUSE_US / 2, PAUSE_US * 3 / 2);
        g_cond_wait_until(&collector->stop_asked, &collector->lock,
                          g_get_monotonic_time() + pause_us);
    }
    g_mutex_unlock(&collector->lock);
    return NULL;
}

struct collector *collector_start(struct events *events) {
    struct collector *collector = g_new0(struct collector, 1);
    g_mutex_init(&collector->lock);
    g_cond_init(&collector->stop_asked);
    collector->tracker = tracker_new(events);
    // Without it, the buffers are still emptied whenever stretches are taken.
    collector->thread = g_thread_try_new("collector", collect, collector, NULL);
    return collector;
}

GArray *collector_take(struct collector *collector, bool up_to_now, struct losses *losses) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&collector->lock);
    struct tracker *tracker = collector->tracker;
    if (up_to_now) {
        uint64_t now_ns = record_moment_now().ns;
        tracker_drain(tracker, now_ns);
        tracker_settle(tracker, now_ns, true);
    } else if (!collector->thread) {
        take_turn(collector);
    }
    *losses = (struct losses){tracker_lost_samples(tracker), tracker->lost_switches};
    GArray *taken = tracker->context.stretches;
    tracker->context.stretches = stretches_new();
    return taken;
}

void collector_stop(struct collector *collector) {
    g_mutex_lock(&collector->lock);
    collector->stops = true;
    g_cond_signal(&collector->stop_asked);
    g_mutex_unlock(&collector->lock);
    if (collector->thread) g_thread_join(g_steal_pointer(&collector->thread));
}

void collector_free(struct collector *collector) {
    collector_stop(collector);
    tracker_free(collector->tracker);
    g_cond_clear(&collector->stop_asked);
    g_mutex_clear(&collector->lock);
    g_free(collector);
}
