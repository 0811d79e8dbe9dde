// How each function's calls and times spread over the ranks of a job.
#ifndef CALLPROF_RANKS_H
#define CALLPROF_RANKS_H

#include "report/model/view.h"

// One measure of one function. A rank's figure is the sum of its processes', and 0 if it never ran
// the function. If any rank did not measure it, all three are NOT_MEASURED. A length is that of all
// the rank's calls, and ranks without a call that returned are left out.
struct spread {
    uint64_t min, max, sum;
    uint32_t ranks;                 // in the sum
    const struct process *largest;  // the first process of the lowest rank that has `max`
};

struct rank_table {
    uint32_t rank_count;
    uint32_t unranked_processes;  // these are left out
    enum measure measure;         // the view's sort column, or cumtime if that is a text
    // Matched and sorted as the view asks. Each figure in a row is the maximum over the ranks.
    struct table *maxima;
    struct spread (*spreads)[ROW_MEASURES];  // by function id, then by enum measure
};

// NULL if no process has a rank. `profile` must outlive the table.
struct rank_table *rank_table_new(const struct profile *profile, const struct view *view,
                                  GError **error);
void rank_table_free(struct rank_table *table);

typedef struct rank_table RankTable;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RankTable, rank_table_free)

#endif
