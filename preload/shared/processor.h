// Picks the header that holds all that differs by processor.
#ifndef CALLPROF_PROCESSOR_H
#define CALLPROF_PROCESSOR_H

#include <stdbool.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// For what a signal handler, another thread or another process may read or write meanwhile.
#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define STORE(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELAXED)
#define ACQUIRE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define PUBLISH(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELEASE)
#define COUNT(place) __atomic_fetch_add(&(place), 1, __ATOMIC_RELAXED)
// Keeps the compiler from moving memory accesses across it, which is all that a handler needs.
#define SIGNAL_FENCE() __atomic_signal_fence(__ATOMIC_SEQ_CST)

static ALWAYS_INLINE uint64_t later_of(uint64_t one, uint64_t other) {
    return one > other ? one : other;
}

static ALWAYS_INLINE uint64_t lesser_of(uint64_t one, uint64_t other) {
    return one < other ? one : other;
}

static ALWAYS_INLINE uint64_t excess_of(uint64_t one, uint64_t other) {
    return one > other ? one - other : 0;
}

// Two words that processor_commit_pair can change as one.
struct word_pair {
    _Alignas(16) uint64_t first;
    uint64_t second;
};

#if defined(__x86_64__)
#include "preload/shared/processor_x86_64.h"
#elif defined(__aarch64__)
#include "preload/shared/processor_aarch64.h"
#else
#error "callprof supports x86-64 and AArch64"
#endif

#endif
