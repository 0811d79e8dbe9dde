// Turns registers and a copy of a thread's stack into the sites of its frames.
#ifndef CALLPROF_STACK_WALK_H
#define CALLPROF_STACK_WALK_H

#include "report/sampling/code_map.h"

// Counts its references, with g_atomic_rc_box_acquire and stack_release.
struct stack {
    uint32_t depth;
    bool is_cut;                // its outermost frames are missing
    struct code_site *sites[];  // innermost first
};

void stack_release(struct stack *stack);  // accepts NULL

// Both give NULL if not even the innermost frame is in known code.
struct stack *stack_of_sample(const GArray *map, int32_t tid, const struct event_sample *sample);
// Reads the stack of a thread that is blocked, without disturbing it. NULL too if it is not
// blocked, or may not be read. The caller must find out whether it woke meanwhile.
struct stack *stack_of_sleeper(const GArray *map, int32_t pid, int32_t tid);

#endif
