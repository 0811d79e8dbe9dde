// Runs a plan's commands in turn, and puts their times into its results.
#ifndef CALLPROF_RUNNER_H
#define CALLPROF_RUNNER_H

#include "report/bench/plan.h"
#include "report/launch/launch.h"

struct runner {
    struct plan *plan;
    struct symbolizer *symbolizer;
    uint32_t runs, warmups;
    uint64_t timeout_ns;  // 0 for none
    // Called before each run, with the number that are done and to be done.
    void (*show_progress)(uint64_t done, uint64_t all, const char *name);

    GPtrArray *warnings;  // char *: the caller's array, to which sentences are added, each once
    int interrupted_by;   // the signal that stopped the runs, or 0
    bool missed_calls;    // in a timed run, so the times of functions may be too low
};

// A run that fails ends its own row and no other. The error is for what spoils them all, such as a
// FUNC that matches nothing. From here on Ctrl-C and its like are held back, and only set
// `interrupted_by`, so that what has finished can be reported.
bool runner_measure(struct runner *runner, GError **error);

// Runs the job once, enclosed, with `options` for the rest. A failure of the command is noted in
// its row. Afterwards runner_succeeded tells whether there is a profile to use.
bool runner_launch(struct runner *runner, const struct bench_job *job,
                   struct launch_options options, struct launch *launch, GError **error);

static inline bool runner_succeeded(const struct runner *runner, const struct bench_job *job) {
    return !runner->interrupted_by && !job->row->failure;
}

void runner_warn(struct runner *runner, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
