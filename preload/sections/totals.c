// Sums all threads' tallies, without stopping the threads.
#include "preload/sections/totals.h"

#include "preload/process/clock.h"
#include "preload/process/record.h"

// A call that ends during the sum may be missed. That is let pass if it was this short.
enum { NEGLIGIBLE_NS = 100 * 1000, ATTEMPTS = 4 };

static void add_ended_calls(const struct record_thread *owner, struct record_thread_edge *rows) {
    const struct record_thread_edge *edge;
    RECORD_LIST_EACH(edge, owner->edges) {
        record_edge_add(&rows[edge->edge - 1], edge);
    }
}

// The place in `rows` that sums this tally of the thread; NULL for its root.
static struct record_tally *sum_of(const struct record_thread *owner,
                                   const struct record_tally *tally,
                                   struct record_thread_edge *rows) {
    for (struct record_block *block = ACQUIRE(owner->edges.first); block;
         block = ACQUIRE(block->next)) {
        const struct record_thread_edge *first = (const struct record_thread_edge *)(block + 1);
        size_t index = ((uintptr_t)tally - (uintptr_t)first) / sizeof *first;
        if (index >= ACQUIRE(block->count)) continue;
        return &rows[first[index].edge - 1].tallies[tally - first[index].tallies];
    }
    return NULL;
}

static void add_open_calls(const struct record_thread *owner, struct record_thread_edge *rows) {
    uint32_t depth = ACQUIRE(owner->depth);
    const struct record_frame *frames = ACQUIRE(owner->frames);
    uint64_t now = clock_ticks(owner);
    struct record_tally *caller = NULL;
    for (uint32_t i = 1; i <= depth; i++) {
        struct record_tally *sum = sum_of(owner, LOAD(frames[i].tally), rows);
        uint64_t start = LOAD(frames[i].start_ticks);
        if (!sum || start > now) return;
        sum->total_ticks += now - start;
        if (caller) caller->child_ticks += now - start;
        caller = sum;
    }
}

struct witness {
    uint32_t depth;
    uint64_t start_ticks;
};

// The innermost call that has been open for long. While it stays open, so do those outside it.
static struct witness find_witness(const struct record_thread *owner, uint64_t negligible_ticks) {
    uint32_t depth = ACQUIRE(owner->depth);
    const struct record_frame *frames = ACQUIRE(owner->frames);
    uint64_t now = clock_ticks(owner);
    while (depth > 0 && LOAD(frames[depth].start_ticks) + negligible_ticks > now) depth--;
    return (struct witness){depth, LOAD(frames[depth].start_ticks)};
}

// False when a long call ended meanwhile.
static bool add_thread(const struct record_thread *owner, struct record_thread_edge *rows,
                       uint64_t negligible_ticks) {
    uint32_t state = ACQUIRE(owner->state);
    if (state == RECORD_THREAD_ENDED) add_ended_calls(owner, rows);
    if (state != RECORD_THREAD_RUNNING) return true;
    struct witness witness = find_witness(owner, negligible_ticks);
    add_ended_calls(owner, rows);
    add_open_calls(owner, rows);
    return ACQUIRE(owner->depth) >= witness.depth &&
           LOAD(ACQUIRE(owner->frames)[witness.depth].start_ticks) == witness.start_ticks;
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
