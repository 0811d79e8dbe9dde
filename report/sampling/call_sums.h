// Sums the time of call chains by edge and by path.
#ifndef CALLPROF_CALL_SUMS_H
#define CALLPROF_CALL_SUMS_H

#include "report/sampling/chain.h"

// A chain with its time, made ready to be added to several sums.
struct timed_chain {
    const uint32_t *functions;
    const bool *is_outermost;  // for each: whether none before it is the same function
    uint32_t length;
    enum activity activity;
    uint64_t spent_ns;
};

struct edge_sums *edge_sums_new(void);
void edge_sums_free(struct edge_sums *sums);
void edge_sums_add(struct edge_sums *sums, const struct timed_chain *chain);
// Appends a struct edge for each, with no counts, and with the ids that the chains had.
void edge_sums_list(const struct edge_sums *sums, GArray *edges);

struct path_sums *path_sums_new(void);
void path_sums_free(struct path_sums *sums);
// Each new node is taken from `budget`. Once that is spent, the time goes to marked leaves.
void path_sums_add(struct path_sums *sums, const struct timed_chain *chain, uint32_t *budget);
// Appends a struct path for each. Parents count from the first of those.
void path_sums_list(const struct path_sums *sums, GArray *paths);

#endif
