// Takes a closed call to its function's histogram and slowest calls, to the timeline, and to its
// caller's parts.
#include "preload/lengths/lengths.h"

#include "preload/lengths/histograms.h"
#include "preload/lengths/longest_calls.h"
#include "preload/process/record.h"
#include "preload/system/stepping.h"
#include "preload/system/vectors.h"
#include "preload/tables/call_parts.h"

enum { RATE_BITS = 24, RATE_SAMPLE_NS = 1000 * 1000 * 1000 };

static uint64_t ns_per_tick;  // with RATE_BITS after the point
// A caller lasts at least as long as its callees, so the longest calls are always a whole tree.
static struct longest_calls timeline;
struct longest_calls long_phases;

void lengths_start(void) {
    histograms_forget();
    ns_per_tick =
        ((uint64_t)RATE_SAMPLE_NS << RATE_BITS) / later_of(clock_ticks_in(RATE_SAMPLE_NS), 1);
    process.short_call_ticks = clock_ticks_in(LENGTH_SHORT_NS);
    timeline = (struct longest_calls){.least_ticks = clock_ticks_in(RECORD_TIMELINE_LEAST_NS)};
    record->timeline_least_ticks = timeline.least_ticks;
    // No other clock's ticks say when a call ran.
    if (settings.clock != RECORD_CLOCK_COUNTER && settings.clock != RECORD_CLOCK_MONOTONIC)
        timeline.least_ticks = UINT64_MAX;
    long_phases = timeline;
}

// False in the child of a handler that forked inside this hook, whose tables are the parent's, and
// once memory has run out.
static bool can_add(const struct closed_call *call) {
    return frame_is_current(call->frame) && !LOAD(record->shortages);
}

static NEVER_INLINE void add_under_guard(const struct closed_call *call, uint32_t bucket,
                                         uint64_t amount) {
    GUARD_IN_HOOK(call->link->function);
    if (!can_add(call)) return;
    LOCK();
    histogram_add(call->link->callee, bucket, amount);
}

static void add(const struct closed_call *call, uint32_t bucket, uint64_t amount) {
    if (!histogram_try_add(call->link->callee, bucket, amount))
        add_under_guard(call, bucket, amount);
}

// Returns the longest, which another thread may have raised further.
static uint64_t raise_longest(struct record_function *entry, uint64_t ticks) {
    uint64_t longest = LOAD(entry->longest_ticks);
    while (ticks > longest &&
           !__atomic_compare_exchange_n(&entry->longest_ticks, &longest, ticks, true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return later_of(longest, ticks);
}

static void count_ended(const struct closed_call *call) {
    struct thread_function *callee = call->link->callee;
    uint64_t longest = raise_longest(callee->function->record, call->ticks);
    callee->notable_ticks = lesser_of(longest, process.short_call_ticks);
    call->frame->notable_ticks = callee->notable_ticks;
    if (call->ticks <= process.short_call_ticks) return;
    uint64_t ns = (uint64_t)((unsigned __int128)call->ticks * ns_per_tick >> RATE_BITS);
    add(call, length_bucket(later_of(ns, LENGTH_SHORT_NS)), 1);
    add(call, LENGTH_BUCKETED_TICKS, call->ticks);
}

static void count_unended(const struct closed_call *call, bool reopened) {
    if (!reopened) add(call, LENGTH_UNENDED_CALLS, 1);
    add(call, LENGTH_UNENDED_TICKS, call->ticks);
}

static void pass_to_caller(const struct closed_call *call, const struct record_call_parts *own) {
    struct record_call_parts *parts = call_parts_of(call->caller_record, call->frame->owner);
    record_parts_add_callee(parts, call->link->function_id, call->ticks);
    if (!own) return;
    parts->waited_ticks += own->waited_ticks;
    parts->preempted_ticks += own->preempted_ticks;
}

static struct record_long_call describe(const struct closed_call *call,
                                        const struct record_call_parts *parts) {
    const struct record_thread *owner = call->frame->owner;
    uint64_t left_out = left_out_ticks(owner);
    struct record_long_call described = {
        .ticks = call->ticks,
        .start_ticks = call->start_ticks + (parts ? parts->left_out_ticks : left_out),
        .end_ticks = call->start_ticks + call->ticks + left_out,
        .path = call->path,
        .function = call->link->function_id,
        .tid = owner->tid,
        .returned = call->returned && !(parts && parts->reopened),
    };
    if (parts) described.parts = *parts;
    if (settings.clock == RECORD_CLOCK_CPU) {
        described.end_ticks = clock_wall_ticks();
        described.start_ticks = described.end_ticks - call->ticks;
    }
    return described;
}

static NEVER_INLINE void keep(const struct closed_call *call, const struct record_call_parts *parts,
                              bool is_primitive) {
    GUARD_IN_HOOK(call->link->function);
    if (!can_add(call)) return;
    struct record_long_call described = describe(call, parts);
    LOCK();
    if (is_primitive) {
        longest_calls_add(&call->link->callee->function->slowest, RECORD_SLOWEST_CALLS,
                          &record->slowest, &described);
    }
    longest_calls_add(&timeline, RECORD_TIMELINE_CALLS, &record->timeline, &described);
    STORE(record->timeline_least_ticks, timeline.least_ticks);
}

static bool is_measurable(const struct closed_call *call) {
    // The second is calibration's thread.
    if (settings.clock == RECORD_CLOCK_SAMPLED || call->frame->owner->state == RECORD_THREAD_UNUSED)
        return false;
    if (LIKELY(!thread_is_being_stepped())) return true;
    // It is NULL in the child of a handler that has just forked.
    struct record_header *header = LOAD(record);
    if (header) STORE(header->no_lengths, true);
    return false;
}

void lengths_note(const struct closed_call *call) {
    if (!is_measurable(call)) {
        call->frame->notable_ticks = call->link->callee->notable_ticks = UINT64_MAX;
        return;
    }
    const struct record_call_parts *parts = &call->frame->record->parts;
    if (parts->start_ticks != call->frame->record->start_ticks) parts = NULL;
    bool reopened = parts && parts->reopened;
    bool is_primitive = call->tally == &call->link->edge->tallies[RECORD_PRIMITIVE];
    if (is_primitive && call->returned && !reopened) {
        count_ended(call);
    } else if (is_primitive) {
        count_unended(call, reopened);
    }
    if (call->ticks <= process.short_call_ticks) return;
    pass_to_caller(call, parts);
    bool is_slowest =
        is_primitive && call->ticks > LOAD(call->link->callee->function->slowest.least_ticks);
    if (is_slowest || call->ticks > LOAD(timeline.least_ticks)) keep(call, parts, is_primitive);
}

void lengths_note_phase(uint32_t timer, uint32_t generation, uint64_t start_ticks,
                        uint64_t end_ticks) {
    GUARD();
    if (!thread_is_ready() || generation != process.generation || LOAD(record->shortages)) return;
    struct record_long_call phase = {.ticks = end_ticks - start_ticks,
                                     .start_ticks = start_ticks,
                                     .end_ticks = end_ticks,
                                     .function = timer,
                                     .tid = thread.record->tid};
    LOCK();
    longest_calls_add(&long_phases, RECORD_TIMELINE_PHASES, &record->long_phases, &phase);
}
