// Runs a command under the profiler, and reads what it and its descendants recorded.
#ifndef CALLPROF_LAUNCH_H
#define CALLPROF_LAUNCH_H

#include "report/launch/child.h"
#include "report/launch/selection.h"
#include "report/launch/workspace.h"
#include "report/model/clocks.h"
#include "report/model/profile.h"
#include "report/sampling/perf_sampler.h"
#include "symbolizer/symbolizer.h"

struct launch_options {
    char **command;      // its words, ended by NULL
    const char *folder;  // exists; holds the records until they have been read
    const struct clock *clock;
    struct perf_sampler *perf_sampler;  // opened for this launch, if the clock's hooks only count
    int32_t rank;                       // for the processes that only samples tell of
    bool throttle;
    struct selection *selection;  // NULL when no option names a function
    uint64_t linger_ns;           // how long to wait for descendants once the command has ended
    struct symbolizer *symbolizer;
    bool only;  // record no function but those of the selection, even if it has none
    // Run it as enclosure.h describes, and kill what is left of its process group at the end.
    bool enclosed;
    uint64_t timeout_ns;  // when to kill an enclosed command; 0 for never
    // If set, it answers a first Ctrl-C once the command is over, and a second ends the launcher.
    const char *reading_notice;
};

struct launch {
    struct workspace *workspace;
    struct child child;
    uint32_t records_made;  // by the time that they were listed
    bool timed_out;
    bool left_processes;  // an enclosed command did, and they were killed
    // Never NULL once the command has run, unless a record was unreadable. It has no processes when
    // nothing was recorded.
    struct profile *profile;
};

// False if the command could not be run, which `child.started` tells, or its records not be read.
// Those of an enclosed command that timed out or was interrupted are not.
bool launch_run(struct launch *launch, const struct launch_options *options, GError **error);

// How long the command ran, less the time that it waited for the launcher to read symbols.
uint64_t launch_command_ns(const struct launch *launch);

// Removes the records, unless workspace_keep was called.
void launch_clear(struct launch *launch);

typedef struct launch Launch;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launch, launch_clear)

#endif
