// Sums all threads' tallies, without stopping the threads.
#include "preload/sections/totals.h"

#include "preload/process/clock.h"
#include "preload/process/process.h"
#include "preload/process/record.h"

// A call that ends during the sum may be missed. That is let pass if it was this short.
enum { NEGLIGIBLE_NS = 100 * 1000, ATTEMPTS = 4 };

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

static void add_open_calls(const struct record_thread *owner, struct record_thread_edge *rows) {
    const struct record_frame *frame = ACQUIRE(owner->top);
    uint64_t now = clock_ticks(owner);
    uint64_t callee_ticks = 0;
    for (; LOAD(frame->caller); frame = LOAD(frame->caller)) {
        uint64_t start = LOAD(frame->start_ticks);
        // One that began after its callee, or after `now`, was used again meanwhile.
        if (start + callee_ticks > now) continue;
        struct record_tally *sum = sum_of(frame, rows);
        sum->total_ticks += now - start;
        sum->child_ticks += callee_ticks;
        callee_ticks = now - start;
    }
}

// The innermost call that has been open for long, or the root. While it stays open, so do those
// outside it.
static struct record_frame find_witness(const struct record_thread *owner,
                                        uint64_t negligible_ticks) {
    const struct record_frame *frame = ACQUIRE(owner->top);
    uint64_t now = clock_ticks(owner);
    while (LOAD(frame->caller) && LOAD(frame->start_ticks) + negligible_ticks > now) {
        frame = LOAD(frame->caller);
    }
    return *frame;
}

static bool is_open(const struct record_thread *owner, const struct record_frame *witness) {
    const struct record_frame *frame = ACQUIRE(owner->top);
    while (frame && !record_frame_is_same_call(frame, witness)) frame = LOAD(frame->caller);
    return frame != NULL;
}

// False when a long call ended meanwhile.
static bool add_thread(const struct record_thread *owner, struct record_thread_edge *rows,
                       uint64_t negligible_ticks) {
    uint32_t state = ACQUIRE(owner->state);
    if (state == RECORD_THREAD_ENDED) add_tallies(owner, rows);
    if (state != RECORD_THREAD_RUNNING) return true;
    struct record_frame witness = find_witness(owner, negligible_ticks);
    add_tallies(owner, rows);
    add_open_calls(owner, rows);
    return is_open(owner, &witness);
}

void totals_take(struct record_thread_edge *rows) {
    uint64_t negligible_ticks = clock_ticks_in(NEGLIGIBLE_NS);
    bool steady = false;
    for (int attempt = 0; attempt < ATTEMPTS && !steady; attempt++) {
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
