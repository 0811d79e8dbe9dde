// The buckets in which the lengths of calls are counted. Stored profiles hold their numbers, so
// they never change.
#ifndef CALLPROF_LENGTH_BUCKETS_H
#define CALLPROF_LENGTH_BUCKETS_H

#include <stdint.h>

// Each octave, from one power of two to the next, has 16 of one width. So a bucket's middle is
// within 3.2% of any length in it. The last octave ends at about two years.
enum {
    LENGTH_SHORT_BITS = 9,
    LENGTH_SHORT_NS = 1 << LENGTH_SHORT_BITS,  // a shorter call has no bucket
    LENGTH_STEP_BITS = 4,
    LENGTH_STEPS = 1 << LENGTH_STEP_BITS,
    LENGTH_OCTAVES = 47,
    LENGTH_BUCKETS = LENGTH_OCTAVES * LENGTH_STEPS,
};

// `ns` is at least LENGTH_SHORT_NS.
static inline uint32_t length_bucket(uint64_t ns) {
    uint32_t top_bit = 63 - __builtin_clzll(ns);
    uint32_t step = (ns >> (top_bit - LENGTH_STEP_BITS)) & (LENGTH_STEPS - 1);
    uint32_t bucket = (top_bit - LENGTH_SHORT_BITS) * LENGTH_STEPS + step;
    return bucket < LENGTH_BUCKETS ? bucket : LENGTH_BUCKETS - 1;
}

// The shortest length in it. It ends where the next one starts, which LENGTH_BUCKETS also has.
static inline uint64_t length_bucket_start(uint32_t bucket) {
    uint64_t steps = LENGTH_STEPS + bucket % LENGTH_STEPS;
    return steps << (bucket / LENGTH_STEPS + LENGTH_SHORT_BITS - LENGTH_STEP_BITS);
}

#endif
