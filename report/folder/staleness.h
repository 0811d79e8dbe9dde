// Says when a folder's profile is not the whole or the latest of what was run into it.
// What these functions tell is added to `warnings` (char *).
#ifndef CALLPROF_STALENESS_H
#define CALLPROF_STALENESS_H

#include "report/folder/job.h"

// Tells of a run among the folder's `entries`, or its ranks', that is still going on, or was cut
// short, and of how to read it. Returns whether there is one.
bool staleness_tell_of_run(GPtrArray *warnings, const char *folder, const GPtrArray *entries,
                           bool has_profile);

// Tells of the ranks that a job's folder lacks, and of what it holds from before the job.
void staleness_tell_of_job(GPtrArray *warnings, const char *folder, struct job_contents job,
                           bool has_profile);

#endif
