// What the thread that reads the kernel's events hands to the one that names and sums them.
#ifndef CALLPROF_STRETCH_H
#define CALLPROF_STRETCH_H

#include "report/sampling/stack_walk.h"

enum { TASK_NAME_SIZE = 16 };

// One program in one process, from a fork or an exec to the next exec or the exit. It counts its
// references, with g_atomic_rc_box_acquire and image_release.
struct image {
    int32_t pid;
    uint64_t start_ns;
    char *command;  // set before its first stretch is handed over
    // These two may change meanwhile.
    _Atomic uint64_t end_ns;  // 0 while it runs
    _Atomic bool was_replaced;
};

enum activity { ACTIVITY_WORK, ACTIVITY_KERNEL, ACTIVITY_BLOCKED, ACTIVITY_PREEMPTED };

// Time that a thread spent on one stack, spread evenly between two moments, which may be equal.
struct stretch {
    struct image *image;
    int32_t tid;
    char thread_name[TASK_NAME_SIZE];
    enum activity activity;
    bool is_sample;
    uint64_t from_ns, to_ns, spent_ns;
    struct stack *stack;  // NULL when unknown
};

static inline bool image_ran_at(const struct image *image, uint64_t time_ns) {
    uint64_t end_ns = image->end_ns;
    return image->start_ns <= time_ns && (!end_ns || time_ns <= end_ns);
}

static inline void image_clear(void *image) {
    g_free(((struct image *)image)->command);
}

static inline void image_release(void *image) {
    g_atomic_rc_box_release_full(image, image_clear);
}

#endif
