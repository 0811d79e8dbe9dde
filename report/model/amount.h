// Counts and times that may not have been measured: by an older release, or under another clock.
#ifndef CALLPROF_AMOUNT_H
#define CALLPROF_AMOUNT_H

#include <stdbool.h>
#include <stdint.h>

// It is NULL in SQL, empty in CSV and null in JSON. No real amount reaches it: see limits.h.
#define NOT_MEASURED UINT64_MAX

static inline bool is_measured(uint64_t amount) {
    return amount != NOT_MEASURED;
}

static inline uint64_t amount_or_zero(uint64_t amount) {
    return is_measured(amount) ? amount : 0;
}

// A sum with an unmeasured part is unmeasured, so that a part never passes for the whole. A sum
// that is too large stops short of NOT_MEASURED.
static inline uint64_t amount_add(uint64_t one, uint64_t other) {
    if (!is_measured(one) || !is_measured(other)) return NOT_MEASURED;
    return other < NOT_MEASURED - one ? one + other : NOT_MEASURED - 1;
}

// The sum of those that were measured, if either was.
static inline uint64_t amount_add_known(uint64_t one, uint64_t other) {
    if (!is_measured(one)) return other;
    return is_measured(other) ? amount_add(one, other) : one;
}

// Negative, zero or positive. NOT_MEASURED is less than any amount.
static inline int amounts_compare(uint64_t one, uint64_t other) {
    // Adding 1 wraps NOT_MEASURED round to 0.
    return (one + 1 > other + 1) - (one + 1 < other + 1);
}

#endif
