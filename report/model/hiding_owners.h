// Estimates, from edges alone, on whose behalf each hidden function ran.
#ifndef CALLPROF_HIDING_OWNERS_H
#define CALLPROF_HIDING_OWNERS_H

#include "report/model/profile.h"

struct hidden_set {
    const bool *has;  // by function id
    uint32_t stand_in;
};

// A function that is shown, and is the nearest such caller for a part of another's time.
struct owner {
    uint32_t function;
    uint64_t weight;  // never 0
};

// Each of `edges` weighs as much as its cumtime.
struct owners *owners_new(const GArray *edges, const struct hidden_set *hidden);
void owners_free(struct owners *owners);

typedef struct owners Owners;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Owners, owners_free)

// The struct owner of a hidden function, lightest first. There is at least one.
const GArray *owners_of(struct owners *owners, uint32_t function);

#endif
