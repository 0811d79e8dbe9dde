// What `--fast` needs before a command is started.
#ifndef CALLPROF_FAST_OPTION_H
#define CALLPROF_FAST_OPTION_H

#include "report/launch/launch.h"

// Sets `options->clock`, and opens `options->perf_sampler`, which is the caller's to free. Where
// perf events are refused, a command that may have hooks gets the sampled clock and a notice
// instead, and any other an error.
bool fast_option_apply(struct launch_options *options, GError **error);

#endif
