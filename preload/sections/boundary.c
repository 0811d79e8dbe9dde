// Sums what the threads have done since the last boundary of a section.
#include "preload/sections/boundary.h"

#include <string.h>

#include "preload/process/board.h"
#include "preload/process/clock.h"
#include "preload/sections/activity.h"
#include "preload/sections/totals.h"
#include "preload/shared/open_calls.h"
#include "preload/shared/tally_sums.h"
#include "preload/system/guard.h"
#include "preload/system/kernel.h"
#include "preload/system/memory.h"
#include "preload/waits/waits.h"

enum { FIRST_OPEN_PARTS = 32, EDGES_PREPARED_AT_ONCE = 1024 };

// What an open call has added to the totals, to be taken out again at the next boundary.
struct open_part {
    uint64_t tally;  // its record_tally_number
    struct record_tally so_far;
};

static struct {
    struct thread_tables *watched;  // all but those that are summed, and whose thread is gone
    struct open_part *parts;
    size_t part_count, part_capacity;
    bool used;
} boundary;

static struct record_tally *total_to_change(uint64_t tally) {
    return &totals_row_to_change(record_tally_edge(tally))->tallies[record_tally_kind(tally)];
}

static bool reserve_part(void) {
    size_t count = boundary.part_count;
    if (count < boundary.part_capacity) return true;
    size_t capacity = count ? count * 2 : FIRST_OPEN_PARTS;
    struct open_part *grown = memory_allocate(sizeof *grown * capacity);
    if (!grown) return false;
    if (count) memcpy(grown, boundary.parts, sizeof *grown * count);
    boundary.parts = grown;
    boundary.part_capacity = capacity;
    return true;
}

struct attempt {
    uint64_t negligible_ticks;
    bool whole;   // memory did not run out
    bool steady;  // no long call ended meanwhile
};

static void add_open_call(void *attempt, const struct record_frame *frame,
                          const struct record_tally *so_far) {
    if (!reserve_part()) {
        ((struct attempt *)attempt)->whole = false;
        return;
    }
    uint64_t tally = LOAD(frame->tally);
    boundary.parts[boundary.part_count++] = (struct open_part){tally, *so_far};
    record_tally_add(total_to_change(tally), so_far);
}

static void take_out_open_calls(void) {
    while (boundary.part_count) {
        const struct open_part *part = &boundary.parts[--boundary.part_count];
        record_tally_subtract(total_to_change(part->tally), &part->so_far);
    }
}

static void add_running_thread(struct thread_tables *tables, struct attempt *attempt) {
    const struct record_thread *owner = tables->record;
    struct open_calls calls = {.thread = owner};
    struct witness witness =
        open_calls_pick_witness(&calls, clock_ticks(owner), attempt->negligible_ticks);
    uint64_t charged_ticks = LOAD(owner->waiting.charged_ticks);
    attempt->whole &= activity_add_to_totals(tables);
    uint64_t now = clock_ticks(owner);
    struct record_tally wait = {.waited_ticks = waits_so_far(owner, now)};
    open_calls_add(&calls, now, wait, add_open_call, attempt);
    attempt->steady &= open_calls_include(&calls, witness) &&
                       !open_calls_waited_since(&calls, charged_ticks, attempt->negligible_ticks);
}

// Destructors can make calls after a thread has been noted as ended, so the kernel is asked.
static void add_ended_thread(struct thread_tables *tables, struct attempt *attempt) {
    bool gone = KERNEL(tgkill, process.pid, tables->record->tid, 0) == -ESRCH;
    attempt->whole &= activity_add_to_totals(tables);
    tables->is_watched = !(gone && attempt->whole);
}

static void add_threads(struct attempt *attempt) {
    for (struct thread_tables **place = &boundary.watched; *place;) {
        struct thread_tables *tables = *place;
        if (ACQUIRE(tables->record->state) == RECORD_THREAD_RUNNING) {
            add_running_thread(tables, attempt);
        } else {
            add_ended_thread(tables, attempt);
        }
        if (tables->is_watched) {
            place = &tables->next_watched;
        } else {
            *place = tables->next_watched;
        }
    }
}

bool boundary_update_totals(void) {
    boundary.used = true;
    // A thread can tell of its own wait which kind it was.
    if (thread_is_ready()) waits_hook_ticks(MODE_GENERAL, thread.top);
    if (!totals_begin_update()) return false;
    struct attempt attempt = {clock_ticks_in(OPEN_CALLS_NEGLIGIBLE_NS), .whole = true};
    for (int i = 0; i < OPEN_CALLS_ATTEMPTS && attempt.whole && !attempt.steady; i++) {
        attempt.steady = true;
        take_out_open_calls();
        add_threads(&attempt);
    }
    return attempt.whole;
}

void boundary_prepare(void) {
    if (!board || !board->has_sections || thread.record->edges.count % EDGES_PREPARED_AT_ONCE)
        return;
    LOCK();
    if (totals_begin_update()) activity_prepare(thread.tables);
}

void boundary_watch(struct thread_tables *tables) {
    if (tables->is_watched) return;
    tables->is_watched = true;
    tables->next_watched = boundary.watched;
    boundary.watched = tables;
}

void boundary_note_enabled(void) {
    // A hook that still finds its clock stopped has then put its call where it will be seen.
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (boundary.used) boundary_update_totals();
}

void boundary_forget(void) {
    memset(&boundary, 0, sizeof boundary);
    totals_forget();
}
