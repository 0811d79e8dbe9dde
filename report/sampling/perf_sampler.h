// The times of `callprof run --fast`: the kernel's samples of a command and all its descendants.
// docs/fast.md describes the method.
#ifndef CALLPROF_PERF_SAMPLER_H
#define CALLPROF_PERF_SAMPLER_H

#include "report/sampling/join.h"
#include "report/sampling/record_watch.h"

// Call it in the thread that will fork the command. NULL, with the setting to change, where perf
// events are refused. `symbolizer` must outlast it.
struct perf_sampler *perf_sampler_open(struct symbolizer *symbolizer, bool has_hooks,
                                       GError **error);
void perf_sampler_free(struct perf_sampler *sampler);

typedef struct perf_sampler PerfSampler;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfSampler, perf_sampler_free)

// Call it as soon as the command has been started.
void perf_sampler_start(struct perf_sampler *sampler);

// Sums what has come in, if it is time to. Returns how soon to call it again.
uint64_t perf_sampler_update(struct perf_sampler *sampler, struct known_records records);

// Sums all time up to now.
void perf_sampler_catch_up(struct perf_sampler *sampler, struct known_records records);

// Catches up for the last time.
void perf_sampler_stop(struct perf_sampler *sampler, struct known_records records);

// Sums of their own, of the time from now on.
struct window *perf_sampler_open_window(struct perf_sampler *sampler);
void perf_sampler_close_window(struct perf_sampler *sampler, struct window *window);

// Adds the times of `window`, or of the whole run if that is NULL, to the counts in `profile`.
void perf_sampler_join(struct perf_sampler *sampler, const struct window *window,
                       struct profile *profile, const struct process_facts *facts);

#endif
