// Adds the samples' times to a profile that holds the hooks' counts, or nothing.
#ifndef CALLPROF_JOIN_H
#define CALLPROF_JOIN_H

#include "report/sampling/sums.h"

// What the samples cannot tell about the processes.
struct process_facts {
    // For each of the profile's, a moment at which it was running. NULL if their pids tell enough.
    const uint64_t *ran_at_ns;
    int32_t rank;
    GHashTable *statuses;  // wait statuses by pid, of those that were collected
    GHashTable *chosen;    // unless NULL, the set of the pids of those to add
    uint64_t since_ns;     // none is added that ended before this
};

// A function, a thread or a process that both have stays one.
void join_sums(struct profile *profile, const struct sums *sums, struct namer *namer,
               const struct process_facts *facts);

#endif
