// How to sum a thread that may be running, without stopping it. Sections do it inside the process,
// and readers outside.
//
// A call's time reaches its tally only when it closes. So a sum takes the tallies first, and then
// adds the calls that are open. A call that closes between the two steps is missed, and never
// counted twice. To see that no long call was missed, the sum picks a witness beforehand: the
// innermost call that has been open for long. If that is still open afterwards, so are all outside
// it. If not, the sum is made again.
#ifndef CALLPROF_OPEN_CALLS_H
#define CALLPROF_OPEN_CALLS_H

#include <stddef.h>

#include "preload/shared/processor.h"
#include "preload/shared/record_layout.h"

// A call this short may be missed.
enum { OPEN_CALLS_NEGLIGIBLE_NS = 100 * 1000, OPEN_CALLS_ATTEMPTS = 5 };

struct open_calls {
    const struct record_thread *thread;
    // Where one of the process's frames lies for the reader, or NULL. Not needed in the process.
    const struct record_frame *(*locate)(void *context, const struct record_frame *address);
    void *context;
};

// NULL for the frame at the bottom, which is no call.
static inline const struct record_frame *open_call_at(const struct open_calls *calls,
                                                      const struct record_frame *address) {
    const struct record_frame *frame =
        address && calls->locate ? calls->locate(calls->context, address) : address;
    return frame && LOAD(frame->caller) ? frame : NULL;
}

// From the innermost outwards.
// NOLINTBEGIN(bugprone-macro-parentheses): `frame` is a name that it declares
#define OPEN_CALLS_EACH(frame, calls)                                                           \
    for (const struct record_frame *frame = open_call_at(calls, ACQUIRE((calls)->thread->top)); \
         frame; frame = open_call_at(calls, LOAD(frame->caller)))
// NOLINTEND(bugprone-macro-parentheses)

// A call can move to another frame while it is open, so it is known by these. All 0 for none.
struct witness {
    uint64_t tally, start_ticks;
};

// The innermost call that began `long_ticks` or more before `now`.
static inline struct witness open_calls_pick_witness(const struct open_calls *calls, uint64_t now,
                                                     uint64_t long_ticks) {
    OPEN_CALLS_EACH(frame, calls) {
        struct witness witness = {LOAD(frame->tally), LOAD(frame->start_ticks)};
        if (witness.start_ticks + long_ticks <= now) return witness;
    }
    return (struct witness){0};
}

static inline bool open_calls_include(const struct open_calls *calls, struct witness witness) {
    if (!witness.tally) return true;
    OPEN_CALLS_EACH(frame, calls) {
        if (LOAD(frame->tally) == witness.tally && LOAD(frame->start_ticks) == witness.start_ticks)
            return true;
    }
    return false;
}

// Whether the thread has charged a long wait since its sum of them was `charged_ticks`. A sum may
// then have missed that wait, as it may miss a call that ends.
static inline bool open_calls_waited_since(const struct open_calls *calls, uint64_t charged_ticks,
                                           uint64_t long_ticks) {
    return LOAD(calls->thread->waiting.charged_ticks) - charged_ticks > long_ticks;
}

// Is given what closing an open call would add to its tally.
typedef void open_call_adder(void *sums, const struct record_frame *frame,
                             const struct record_tally *so_far);

// `wait` has the waited and preempted ticks of the gap since the thread's last hook.
static inline void open_calls_add(const struct open_calls *calls, uint64_t now,
                                  struct record_tally wait, open_call_adder *add, void *sums) {
    uint64_t callee_ticks = 0;
    bool innermost = true;
    OPEN_CALLS_EACH(frame, calls) {
        uint64_t start = LOAD(frame->start_ticks);
        if (innermost) now = later_of(now, start);
        innermost = false;
        // A frame that began after its callee was used again meanwhile.
        if (start + callee_ticks > now) continue;
        struct record_tally so_far = wait;
        so_far.total_ticks = now - start;
        so_far.child_ticks = callee_ticks;
        add(sums, frame, &so_far);
        wait = (struct record_tally){0};
        callee_ticks = now - start;
    }
}

#endif
