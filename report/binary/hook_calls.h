// Finds which parts of an instrumented program or library lack hooks, or have some that do harm.
#ifndef CALLPROF_HOOK_CALLS_H
#define CALLPROF_HOOK_CALLS_H

#include <glib.h>

#include "symbolizer/symbolizer.h"

// Each array holds names, which belong to the symbolizer. All are empty when no call of a hook
// could be found: in a file for an unknown processor, or one built with -mcmodel=large.
struct hook_calls {
    GPtrArray *plain_units;      // source files in which no function calls a hook
    guint unit_count;            // all the source files that have code
    GPtrArray *plain_functions;  // those with neither hooks nor debug information
    GPtrArray *exit_only;        // functions that call an exit hook and no entry hook
    GPtrArray *resolvers;        // IFUNC resolvers that call a hook
};

// `path` is absolute. Never NULL.
struct hook_calls *hook_calls_survey(const char *path, struct symbolizer *symbolizer);
void hook_calls_free(struct hook_calls *calls);

typedef struct hook_calls HookCalls;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HookCalls, hook_calls_free)

#endif
