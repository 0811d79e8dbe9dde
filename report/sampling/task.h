// Accounts for all of one thread's time, from its samples and its context switches.
//
// The switches say exactly how long it waited, but not where. A long wait has its stack read while
// it lasts. Of the short ones only some are caught, the longer the likelier, and the last one that
// was caught stands for those that follow. Preempted time goes to the last sample, and so does the
// work between that and the thread's end.
#ifndef CALLPROF_TASK_H
#define CALLPROF_TASK_H

#include "report/sampling/processes.h"

// How often task_look should be called.
enum { TASK_LOOK_NS = 2 * 1000 * 1000 };

// What all tasks share.
struct task_context {
    const struct events *events;
    GArray *stretches;       // where they put theirs
    uint64_t lost_ns;        // when samples were last lost
    int64_t written_off_ns;  // the processor time that has no samples around such losses
    int64_t left_ns;         // the sum of the unsampled time that ended tasks have not handed over
};

enum task_state { TASK_UNKNOWN, TASK_RUNNING, TASK_BLOCKED, TASK_PREEMPTED };

// Time that is yet to be handed over.
struct pool {
    uint64_t from_ns, to_ns, spent_ns;
};

struct task {
    struct task_context *context;
    struct running_process *process;
    int32_t tid;
    char name[TASK_NAME_SIZE];

    enum task_state state;
    uint64_t changed_ns;    // when it came into that state
    uint64_t accounted_ns;  // up to when its time is in a stretch or a pool
    struct stack *sampled, *waiting, *short_wait;
    uint64_t sampled_ns;  // when `sampled` was taken
    enum activity sampled_activity;
    uint64_t seen_ns;  // by when `waiting` had been read
    unsigned failed_looks;
    struct pool short_waits, preempted;
    int64_t unsampled_ns;  // processor time, less a period for each sample
    uint64_t samples;
    uint64_t balanced_ns;  // when unsampled_ns was last looked at
};

void task_change(struct task *task, enum task_state state, uint64_t time_ns);
void task_sample(struct task *task, const struct event *event);

// Reads the stack of a blocked task. Returns whether it should be tried again.
bool task_look(struct task *task);

// Hands over the time up to `time_ns`, before which no event may be left. Unless `wholly`, time
// that has no stack yet is kept back in the hope of one.
void task_settle(struct task *task, uint64_t time_ns, bool wholly);

// Hands over all that is left.
void task_end(struct task *task, uint64_t time_ns);

void task_free(struct task *task);

#endif
