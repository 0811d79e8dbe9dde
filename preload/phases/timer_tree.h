// The process's timer tree: a node for each path of names, with a tally for each thread on it.
#ifndef CALLPROF_TIMER_TREE_H
#define CALLPROF_TIMER_TREE_H

#include "preload/phases/name_tree.h"
#include "preload/process/clock.h"

double timer_ns_per_tick(void);

// The node of this name under `parent`, which is NULL for the top level. It is added if it is new;
// NULL when memory ran out. Call these two inside a guard, on a thread that is ready.
struct timer *timer_resolve(struct timer *parent, struct name name);
struct record_timer_tally *timer_add_tally(struct timer *timer);

size_t callprof_timers_format(char *buffer, size_t size);

// In a forked child.
void timers_forget(void);

#endif
