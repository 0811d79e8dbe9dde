// How a thread's waiting is told from its work. The hooks do it inside the process, and readers
// outside.
//
// A thread can only have been off its processor during a long gap between two hooks. So after such
// a gap, and only then, its processor time is read. The wall time since the last such reading, less
// the processor time, is the wait. It belongs to the function that was running in the gap.
#ifndef CALLPROF_WAITING_H
#define CALLPROF_WAITING_H

#include "preload/shared/processor.h"
#include "preload/shared/record_layout.h"

// Leaves out the stretches in which recording was disabled.
static inline struct record_usage waiting_paused_usage(const struct record_waiting *waiting,
                                                       struct record_usage raw) {
    raw.wall_ticks = record_paused_ticks(waiting->wall_pause, raw.wall_ticks);
    raw.cpu_ns = record_paused_ticks(waiting->cpu_pause, raw.cpu_ns);
    return raw;
}

// The part of a wait since `settled` for which the thread was preempted. The kernel only counts the
// switches of each kind. When there were both, each preemption is taken to be of the usual length.
static inline uint64_t waiting_preempted_part(const struct record_waiting *waiting, uint64_t ticks,
                                              const struct record_usage *now) {
    uint64_t blocks = excess_of(now->blocks, waiting->settled.blocks);
    uint64_t preemptions = excess_of(now->preemptions, waiting->settled.preemptions);
    if (!blocks) return ticks;
    uint64_t even_share = ticks / later_of(blocks + preemptions, 1);
    return preemptions * lesser_of(even_share, waiting->preemption_ticks);
}

// Takes the counts of switches from the text of /proc/PID/task/TID/status. False if it has none.
static inline bool waiting_read_switches(const char *status, struct record_usage *usage) {
    static const char label[] = "voluntary_ctxt_switches:\t";
    // The second label is the first with "non" before it.
    uint64_t *counts[] = {&usage->blocks, &usage->preemptions};
    unsigned found = 0, matched = 0;
    for (; *status && found < 2; status++) {
        matched = *status == label[matched] ? matched + 1 : 0;
        if (label[matched]) continue;
        uint64_t *count = counts[found++];
        for (*count = 0; status[1] >= '0' && status[1] <= '9'; status++) {
            *count = *count * 10 + (uint64_t)(status[1] - '0');
        }
        matched = 0;
    }
    return found == 2;
}

#endif
