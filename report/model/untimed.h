// The times of a process that the sampler missed. Its edges' times are NOT_MEASURED. Its call paths
// keep the samples that there are, since a graph of stacks shows nothing where it has none.
#ifndef CALLPROF_UNTIMED_H
#define CALLPROF_UNTIMED_H

#include "report/model/profile.h"

// In the threads and sections of the last process.
void profile_blank_times(struct profile *profile);

// For a last process that got no sample at all. A forked child's clock starts a few nanoseconds
// above 0, which its inherited calls would otherwise show as their time.
void profile_zero_path_times(struct profile *profile);

// For a profile that was read from records alone. If they are of a run under --fast, they hold no
// times, which this empties with a warning.
void profile_blank_unsampled(struct profile *profile);

// Everywhere, for a reader that must have a number. The profile's warning still tells why.
void profile_zero_unmeasured_times(struct profile *profile);

#endif
