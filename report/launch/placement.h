// Keeps the sampler off the processors that the program is running on. The scheduler wakes a task
// this light wherever it last ran, even beside an idle processor, and each sample then preempts the
// program.
#ifndef CALLPROF_PLACEMENT_H
#define CALLPROF_PLACEMENT_H

#include <sched.h>
#include <stdbool.h>
#include <sys/types.h>

struct placement {
    cpu_set_t allowed;  // as the launcher was started
    cpu_set_t busy;
};

void placement_start(struct placement *placement);

// Notes the thread's processor, if it is running.
void placement_avoid(struct placement *placement, pid_t pid, pid_t tid);

// Confines this process to the processors not noted since the last call. False if there are none.
// Then, or with none noted, it is as free as it was.
bool placement_apply(struct placement *placement);

#endif
