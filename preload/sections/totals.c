// Sums all threads' tallies, without stopping the threads.
#include "preload/sections/totals.h"

#include "preload/process/clock.h"
#include "preload/process/process.h"
#include "preload/process/record.h"
#include "preload/shared/open_calls.h"
#include "preload/shared/tally_sums.h"

static struct record_tally *sum_of(const struct record_frame *frame,
                                   struct record_thread_edge *rows) {
    uint64_t number = LOAD(frame->tally);
    return &rows[number / RECORD_RECURSION_KINDS - 1].tallies[number % RECORD_RECURSION_KINDS];
}

static void add_tallies(const struct record_thread *owner, struct record_thread_edge *rows) {
    const struct record_thread_edge *edge;
    RECORD_LIST_EACH(edge, owner->edges) {
        record_edge_add(&rows[edge->edge - 1], edge);
    }
    // There can be far more frames than edges, and under --section a sum for every call.
    if (!process.frames_hold_calls) return;
    const struct record_frame *frame;
    RECORD_LIST_EACH(frame, owner->frames) {
        sum_of(frame, rows)->calls += LOAD(frame->calls);
    }
}

static void add_open_call(void *rows, const struct record_frame *frame,
                          const struct record_tally *so_far) {
    record_tally_add(sum_of(frame, rows), so_far);
}

// False when a long call ended meanwhile.
static bool add_thread(const struct record_thread *owner, struct record_thread_edge *rows,
                       uint64_t negligible_ticks) {
    uint32_t state = ACQUIRE(owner->state);
    if (state == RECORD_THREAD_ENDED) add_tallies(owner, rows);
    if (state != RECORD_THREAD_RUNNING) return true;
    struct open_calls calls = {.thread = owner};
    struct witness witness = open_calls_pick_witness(&calls, clock_ticks(owner), negligible_ticks);
    add_tallies(owner, rows);
    open_calls_add(&calls, clock_ticks(owner), add_open_call, rows);
    return open_calls_include(&calls, witness);
}

void totals_take(struct record_thread_edge *rows) {
    uint64_t negligible_ticks = clock_ticks_in(OPEN_CALLS_NEGLIGIBLE_NS);
    bool steady = false;
    for (int attempt = 0; attempt < OPEN_CALLS_ATTEMPTS && !steady; attempt++) {
        for (uint32_t i = 0; i < record->edges.count; i++) {
            rows[i] = (struct record_thread_edge){.edge = i + 1};
        }
        steady = true;
        const struct record_thread *owner;
        RECORD_LIST_EACH(owner, record->threads) {
            steady &= add_thread(owner, rows, negligible_ticks);
        }
    }
}
