// Finishes the sums of an exit hook that the end of its process cut short.
//
// The hook takes a call off the stack, adds its time to the call's tally, and then to the caller's
// time in callees. If it stops on the way, the caller's self time holds time that the call, or the
// call's own callees, hold too. That can be most of the run.
#include "report/record/cut_hook.h"

static struct record_tally *tally_at(const GArray *edges, guint index) {
    return &g_array_index(edges, struct record_thread_edge, index / RECORD_RECURSION_KINDS)
                .tallies[index % RECORD_RECURSION_KINDS];
}

static struct record_tally *tally_of(const GArray *edges, const struct record_frame *frame) {
    for (guint i = 0; i < edges->len; i++) {
        struct record_thread_edge *edge = &g_array_index(edges, struct record_thread_edge, i);
        if (edge->edge == frame->tally / RECORD_RECURSION_KINDS) {
            return &edge->tallies[frame->tally % RECORD_RECURSION_KINDS];
        }
    }
    return NULL;
}

// A call lasts at least as long as its callees.
static uint64_t least_total(const struct record_tally *tally) {
    return MAX(tally->total_ticks, tally->child_ticks);
}

// Each tick is the self time of one call, and lies in one outermost call.
static uint64_t ticks_counted_twice(const struct snapshot *snapshot) {
    uint64_t self_ticks = 0;
    for (guint i = 0; i < snapshot->edges->len * RECORD_RECURSION_KINDS; i++) {
        const struct record_tally *tally = tally_at(snapshot->edges, i);
        self_ticks += least_total(tally) - tally->child_ticks;
    }
    return self_ticks - MIN(self_ticks, snapshot->thread.root.child_ticks);
}

bool cut_hook_finish(struct snapshot *snapshot, const struct record_frame *top) {
    uint64_t twice = ticks_counted_twice(snapshot);
    // More than the top call had lasted is from earlier hooks, out of which a handler jumped.
    if (!twice || top->start_ticks + twice > snapshot->thread.last_ticks) return false;
    for (guint i = 0; i < snapshot->edges->len * RECORD_RECURSION_KINDS; i++) {
        struct record_tally *tally = tally_at(snapshot->edges, i);
        tally->total_ticks = least_total(tally);
    }
    // The frame at the bottom is no call, and has no self time.
    struct record_tally *caller = top->caller ? tally_of(snapshot->edges, top) : NULL;
    if (caller) caller->child_ticks = MIN(caller->child_ticks + twice, caller->total_ticks);
    return true;
}
