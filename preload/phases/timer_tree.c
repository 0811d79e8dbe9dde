// Keeps the process's timer tree in the record, and writes it as JSON for the program.
#include "preload/phases/timer_tree.h"

#include <string.h>

#include "preload/phases/json_text.h"
#include "preload/process/process.h"
#include "preload/process/record.h"
#include "preload/system/guard.h"

struct timer {
    struct outline outline;
    uint32_t number;  // in the record; 0 for the root
    const struct record_timer_tally *latest_tally;
    uint64_t count, total_ns;  // as of the latest callprof_timers_format
};

static struct timer root = {.outline.name = "root", .count = 1};
static struct hash_table *timers = &hash_table_empty;

struct timer *timer_resolve(struct timer *parent, struct name name) {
    LOCK();
    if (!parent) parent = &root;
    struct timer *timer = (struct timer *)name_tree_find(timers, &parent->outline, name);
    if (timer) return timer;

    struct record_timer *entry = record_list_next(&record->timers, sizeof *entry);
    char *copy = entry ? record_allocate(name.length + 1) : NULL;
    timer = copy ? name_tree_prepare(&timers, sizeof *timer, name) : NULL;
    if (!timer) return NULL;
    entry->parent = parent->number;
    entry->name = memcpy(copy, name.bytes, name.length);
    timer->number = record_list_commit(&record->timers);
    name_tree_add(timers, &parent->outline, &timer->outline);
    return timer;
}

struct record_timer_tally *timer_add_tally(struct timer *timer) {
    LOCK();
    struct record_timer_tally *tally = record_list_next(&record->timer_tallies, sizeof *tally);
    if (!tally) return NULL;
    tally->timer = timer->number;
    tally->earlier = timer->latest_tally;
    record_list_commit(&record->timer_tallies);
    timer->latest_tally = tally;
    return tally;
}

void timers_forget(void) {
    root.outline.first_child = root.outline.last_child = NULL;
    timers = &hash_table_empty;
}

static void sum_tallies(struct timer *timer, uint64_t now, double ns_per_tick) {
    timer->count = timer->total_ns = 0;
    for (const struct record_timer_tally *tally = timer->latest_tally; tally;
         tally = tally->earlier) {
        uint64_t ns = (uint64_t)((double)record_timer_ticks(tally, now) * ns_per_tick);
        timer->count += LOAD(tally->count);
        timer->total_ns = saturating_sum(timer->total_ns, ns);
        timer->total_ns = saturating_sum(timer->total_ns, LOAD(tally->recorded_ns));
    }
}

double timer_ns_per_tick(void) {
    if (settings.clock != RECORD_CLOCK_COUNTER) return 1;
    struct record_moment now = clock_moment();
    return (double)(now.ns - process.start.ns) / (double)(now.counter - process.start.counter);
}

static void sum_tree(void) {
    uint64_t now = clock_wall_ticks();
    double ns_per_tick = timer_ns_per_tick();
    root.total_ns = clock_read_ns(CLOCK_MONOTONIC) - process.start.ns;
    for (struct outline *node = root.outline.first_child; node; node = outline_next(node, NULL)) {
        sum_tallies((struct timer *)node, now, ns_per_tick);
    }
}

static void add_members(struct text *text, const struct outline *node) {
    const struct timer *timer = (const struct timer *)node;
    uint64_t self_ns = timer->total_ns;
    for (const struct outline *child = node->first_child; child; child = child->next_sibling) {
        uint64_t child_ns = ((const struct timer *)child)->total_ns;
        self_ns -= child_ns < self_ns ? child_ns : self_ns;
    }
    text_add(text, ", \"total\": ");
    json_add_seconds(text, timer->total_ns);
    text_add(text, ", \"count\": ");
    text_add_number(text, timer->count, 10);
    text_add(text, ", \"self\": ");
    json_add_seconds(text, self_ns);
}

EXPORT size_t callprof_timers_format(char *buffer, size_t size) {
    struct text text = text_start(buffer, buffer ? size : 0);
    if (!LOAD(process.constructed)) return 0;
    GUARD();
    LOCK();
    process_notice_fork();
    sum_tree();
    json_begin_node(&text, &root.outline, add_members);
    if (root.outline.first_child) {
        text_add(&text, ", \"children\": ");
        json_add_children(&text, &root.outline, add_members);
    }
    text_add_char(&text, '}');
    return text.length;
}
