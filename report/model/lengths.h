// How long a function's calls took: those that were not recursive and ended by returning, callees
// included. Each process and each section has an array of struct lengths.
#ifndef CALLPROF_LENGTHS_H
#define CALLPROF_LENGTHS_H

#include "preload/shared/length_buckets.h"
#include "report/model/profile.h"

// Packed, as these are most of a large job's memory.
struct __attribute__((packed)) bucket_count {
    uint16_t bucket;  // below LENGTH_BUCKETS
    uint64_t calls;
};

struct lengths {
    uint32_t function;
    uint64_t short_calls, short_ns;  // the calls too short for a bucket, and their total
    uint64_t longest_ns;
    bool longest_is_bound;  // no call took longer, but perhaps none took so long
    uint32_t bucket_count;
    const struct bucket_count *buckets;  // by rising bucket, each once
};

// An empty array that owns the buckets of its elements.
GArray *lengths_array_new(void);

// Copies the buckets. A function may be added several times, as for each of its threads.
void lengths_array_add(GArray *array, const struct lengths *lengths);

// Sums the elements of each function, drops those without calls, and orders the rest by function.
// Call it after adding.
void lengths_array_combine(GArray *array);

// NULL if the combined array has none for this function.
const struct lengths *lengths_array_find(const GArray *array, uint32_t function);

// A combined array for these processes together (uint32_t indexes, or NULL for all), to be
// unreferenced. It lacks the functions that also ran in one of them that has no lengths.
GArray *lengths_of_processes(const struct profile *profile, const GArray *processes);

uint64_t lengths_calls(const struct lengths *lengths);

// The length that `percent` of the calls do not exceed.
struct percentile {
    // The middle of its bucket or the mean of the short calls, and never above the longest. At 100
    // percent it is the longest.
    uint64_t ns;
    uint64_t least_ns, most_ns;  // the true length is between these
};

// All NOT_MEASURED if `lengths` is NULL or has no calls.
struct percentile lengths_percentile(const struct lengths *lengths, unsigned percent);

#endif
