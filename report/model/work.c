// Sums work, finds the idle threads, and sums the waits of the others.
#include "report/model/work.h"

enum {
    SHORTEST_NOTABLE_WAIT_NS = 1000 * 1000,
    NOTABLE_WAIT_PARTS = 20,  // a notable wait is at least one of this many parts of the whole
    IDLE_LIFE_PARTS = 20,     // an idle thread worked for less than one such part of its life
    MINOR_WORK_PARTS = 5,     // of the busiest thread's work
    MOST_CALLS_TO_PARK = 20,  // what it takes to start a thread and park it
    MOST_WORK_TO_PARK_NS = 1000 * 1000,
};

static const struct edge *edge_at(const GArray *edges, guint index) {
    return &g_array_index(edges, struct edge, index);
}

uint64_t table_work_ns(const struct table *table) {
    if (table->edges->len > 0 && is_measured(table->worktime_ns)) return table->worktime_ns;
    uint64_t work_ns = NOT_MEASURED;
    for (guint i = 0; i < table->edges->len; i++) {
        const struct edge *edge = edge_at(table->edges, i);
        if (!is_measured(edge->tottime_ns)) continue;
        if (!is_measured(edge->worktime_ns)) return NOT_MEASURED;
        work_ns = amount_add(amount_or_zero(work_ns), edge->worktime_ns);
    }
    return work_ns;
}

enum sort_column table_work_order(const struct table *table) {
    return is_measured(table_work_ns(table)) ? SORT_WORKTIME : SORT_TOTTIME;
}

bool wait_is_notable(uint64_t wait_ns, uint64_t whole_ns) {
    return is_measured(wait_ns) && wait_ns >= SHORTEST_NOTABLE_WAIT_NS &&
           wait_ns >= whole_ns / NOTABLE_WAIT_PARTS;
}

bool self_time_has_waits(uint64_t worktime_ns, uint64_t tottime_ns) {
    return is_measured(tottime_ns) && worktime_ns < tottime_ns &&
           wait_is_notable(tottime_ns - worktime_ns, tottime_ns);
}

static struct edge sum_thread(const struct thread *thread) {
    struct edge sum = {0};
    for (guint i = 0; i < thread->edges->len; i++) {
        const struct edge *edge = edge_at(thread->edges, i);
        if (is_measured(edge->blocked_ns)) edge_add(&sum, edge);
    }
    return sum;
}

// That is where a thread's loop waits for something to do.
static uint64_t blocked_in_outermost(const struct thread *thread) {
    uint64_t blocked_ns = 0;
    for (guint i = 0; i < thread->edges->len; i++) {
        const struct edge *edge = edge_at(thread->edges, i);
        if (edge->caller == NO_FUNCTION) blocked_ns += amount_or_zero(edge->blocked_ns);
    }
    return blocked_ns;
}

// Threads that share a job which is mostly waiting, as for a database, also do little work. Their
// waits matter, so an idle thread must show one more sign.
static bool is_idle(const struct thread *thread, const struct edge *sum,
                    const struct edge *busiest) {
    if (sum == busiest || sum->blocked_ns <= sum->tottime_ns / 2) return false;
    if (sum->worktime_ns > sum->tottime_ns / IDLE_LIFE_PARTS) return false;
    return sum->worktime_ns <= busiest->worktime_ns / MINOR_WORK_PARTS ||
           (sum->ncalls <= MOST_CALLS_TO_PARK && sum->worktime_ns <= MOST_WORK_TO_PARK_NS) ||
           blocked_in_outermost(thread) > sum->blocked_ns / 2;
}

static void add_thread(struct waits *waits, const struct thread *thread, bool idle) {
    for (guint i = 0; i < thread->edges->len; i++) {
        const struct edge *edge = edge_at(thread->edges, i);
        uint64_t *sum = &(idle ? waits->idle_ns : waits->blocked_ns)[edge->callee];
        *sum = amount_add(*sum, amount_or_zero(idle ? edge->tottime_ns : edge->blocked_ns));
    }
}

struct waits *waits_new(const struct profile *profile) {
    guint count = profile->threads->len;
    g_autofree struct edge *sums = g_new(struct edge, count);
    const struct edge *busiest = sums;
    for (guint i = 0; i < count; i++) {
        sums[i] = sum_thread(profile_thread(profile, i));
        if (sums[i].worktime_ns > busiest->worktime_ns) busiest = &sums[i];
    }
    struct waits *waits = g_new0(struct waits, 1);
    waits->is_idle = g_new(bool, count);
    waits->idle_ns = g_new0(uint64_t, profile->functions->len);
    waits->blocked_ns = g_new0(uint64_t, profile->functions->len);
    for (guint i = 0; i < count; i++) {
        bool idle = waits->is_idle[i] = is_idle(profile_thread(profile, i), &sums[i], busiest);
        waits->idle_threads += idle;
        if (!idle) edge_add(&waits->sum, &sums[i]);
        add_thread(waits, profile_thread(profile, i), idle);
    }
    return waits;
}

void waits_free(struct waits *waits) {
    if (!waits) return;
    g_free(waits->is_idle);
    g_free(waits->idle_ns);
    g_free(waits->blocked_ns);
    g_free(waits);
}
