// Adds the samples' times to a profile that holds the hooks' counts, or nothing.
#ifndef CALLPROF_JOIN_H
#define CALLPROF_JOIN_H

#include "report/sampling/sums.h"

// What the samples cannot tell about the processes.
struct process_facts {
    const uint64_t *ran_at_ns;  // for each of the profile's, a moment at which it was running
    int32_t rank;
    GHashTable *statuses;  // wait statuses by pid, of those that were collected
    int32_t only_pid;      // if not 0, no other process is added
};

// A function, a thread or a process that both have stays one.
void join_sums(struct profile *profile, const struct sums *sums, struct namer *namer,
               const struct process_facts *facts);

#endif
