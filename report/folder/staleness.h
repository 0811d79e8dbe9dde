// Says when a folder's profile is not the whole or the latest of what was run into it.
// What these functions tell is added to `warnings` (char *).
#ifndef CALLPROF_STALENESS_H
#define CALLPROF_STALENESS_H

#include "report/folder/job.h"

// Tells of a run among the folder's `entries`, or its ranks', that is still going on, or was cut
// short, and of how to read it; unless it is among the `job`'s. Returns whether there is one.
bool staleness_tell_of_run(GPtrArray *warnings, const char *folder, const GPtrArray *entries,
                           struct job_contents job, bool has_profile);

// Tells of what a job's folder holds from before the job.
void staleness_tell_of_job(GPtrArray *warnings, const char *folder, struct job_contents job,
                           bool has_profile);

// A sentence on the ranks that a job's folder lacks, which the caller frees; NULL if it has all.
char *staleness_missing_ranks(const char *folder, struct job_contents job);

#endif
