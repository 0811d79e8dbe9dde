// All that is kept of the stretches since some moment. Its size does not depend on how many.
#ifndef CALLPROF_SUMS_H
#define CALLPROF_SUMS_H

#include "report/sampling/call_sums.h"
#include "report/sampling/periods.h"

struct thread_sums {
    int32_t tid;  // 0 for `other threads`
    char name[TASK_NAME_SIZE];
    struct edge_sums *edges;
    struct path_sums *paths;
};

struct process_sums {
    struct image *image;  // NULL for `other processes`
    GPtrArray *threads;   // struct thread_sums
    GHashTable *by_tid;
    GHashTable *sections;  // struct edge_sums, by a section's start_ns in the profile
    GHashTable *by_site;   // the self time at each struct code_site, as a pointer
    uint64_t samples, dropped_samples, cut_stacks;
};

struct sums {
    uint64_t since_ns;
    GPtrArray *processes;  // struct process_sums
    // The rest is private.
    GHashTable *by_image;
    uint32_t path_budget, thread_budget, process_budget;
    GArray *last_chains;  // for each function, the number of the last chain that had it
    uint64_t chains;
};

struct sums *sums_new(uint64_t since_ns);
void sums_free(struct sums *sums);

// `periods` are those of the stretch's process, or NULL if it has no record.
void sums_add(struct sums *sums, const struct stretch *stretch, const struct chain *chain,
              const struct periods *periods);

#endif
