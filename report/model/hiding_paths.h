// The part of hiding that call paths make exact.
#ifndef CALLPROF_HIDING_PATHS_H
#define CALLPROF_HIDING_PATHS_H

#include "report/model/hiding_owners.h"

// Arrays of struct edge, for hiding_follow_paths to add to.
struct followed {
    GArray *placed;  // between functions that are shown
    GArray *rest;    // what the paths do not explain, between its first caller and callee
    // From an owner to a hidden function, with the cumtime that it spent there on unkept paths.
    GArray *leads;
};

// Divides each of a thread's edges between `placed` and `rest`.
void hiding_follow_paths(const struct thread *thread, const struct hidden_set *hidden,
                         const struct followed *result);

// Takes the hidden functions out of the thread's paths, once they are out of its edges.
void hiding_fold_paths(struct thread *thread, const struct hidden_set *hidden);

#endif
