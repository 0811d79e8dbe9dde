// Finishes the sums of an exit hook that the end of its process cut short.
#ifndef CALLPROF_CUT_HOOK_H
#define CALLPROF_CUT_HOOK_H

#include "report/record/snapshot.h"

// For a thread that can no longer run, and whose innermost open call is `top`. The snapshot must
// hold the open calls' time already, in its root too. True if a tally was changed.
bool cut_hook_finish(struct snapshot *snapshot, const struct record_frame *top);

#endif
