// Makes counts and samples agree on which calls are outermost.
//
// Sampled stacks are trimmed of the runtime's frames that lead up to `main`, a thread's function or
// an exit handler. The hooks name the last of those frames as the caller.
#ifndef CALLPROF_OUTERMOST_H
#define CALLPROF_OUTERMOST_H

#include "report/model/profile.h"

// Gives such calls no caller, in every thread and section, so that they meet their times.
void outermost_calls_join(struct profile *profile);

#endif
