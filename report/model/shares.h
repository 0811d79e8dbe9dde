// Divides counts and times so that the parts add up to exactly the whole.
#ifndef CALLPROF_SHARES_H
#define CALLPROF_SHARES_H

#include "report/model/profile.h"

// An amount, and the sum of the weights that have yet to get their part of it.
struct dealer {
    uint64_t amount;
    unsigned __int128 weight;
};

// The part for the next weight. Each part of NOT_MEASURED is NOT_MEASURED.
uint64_t dealer_take(struct dealer *dealer, uint64_t weight);

static inline uint64_t measured_or_zero(uint64_t amount) {
    return is_measured(amount) ? amount : 0;
}

// What is left of `amount` after `part`, and never less than 0.
static inline uint64_t amount_less(uint64_t amount, uint64_t part) {
    return is_measured(amount) ? amount - MIN(amount, measured_or_zero(part)) : NOT_MEASURED;
}

// Divides each measure of `whole` among `parts`, which hold the weights for it beforehand. Where
// they hold none, times follow their self times, and counts their calls.
void edge_divide(const struct edge *whole, struct edge *parts, guint count);

// Clears all but the self time and its parts, such as the overhead.
void edge_keep_self_time(struct edge *edge);

#endif
