// The rare changes to a thread's stack of open calls.
#include "preload/stack/call_stack.h"

#include <string.h>

#include "preload/process/clock.h"
#include "preload/process/process.h"
#include "preload/process/record.h"
#include "preload/sections/marked_calls.h"
#include "preload/sections/switch.h"
#include "preload/system/memory.h"
#include "preload/tables/paths.h"

enum { FIRST_CAPACITY = 16 };

static bool allocate_frames(uint32_t capacity, struct frame **frames, struct record_frame **open) {
    // The record comes first: when it is full, private memory should not be spent in vain.
    *open = record_allocate(capacity * sizeof **open);
    *frames = *open ? memory_allocate(capacity * sizeof **frames) : NULL;
    return *frames != NULL;
}

bool call_stack_create(struct thread_tables *tables, struct record_path *root,
                       uint32_t least_capacity) {
    struct record_frame *open;
    tables->capacity = least_capacity > FIRST_CAPACITY ? least_capacity : FIRST_CAPACITY;
    if (!allocate_frames(tables->capacity, &tables->frames, &open)) return false;
    tables->frames[0] = (struct frame){.link = &root_link, .address = INTPTR_MAX - 15};
    open[0] = (struct record_frame){.tally = &tables->record->root, .path = &root->own};
    tables->record->frames = open;
    return true;
}

bool call_stack_reserve(void) {
    uint32_t used = thread_depth() + 1;
    if (used < thread.capacity) return true;
    struct frame *frames;
    struct record_frame *open;
    if (used > UINT32_MAX / 2 || !allocate_frames(used * 2, &frames, &open)) return false;
    thread.frames = thread.tables->frames = memcpy(frames, thread.frames, used * sizeof *frames);
    thread.open = memcpy(open, thread.open, used * sizeof *open);
    thread.capacity = thread.tables->capacity = used * 2;
    PUBLISH(thread.record->frames, open);
    thread_set_depth(used - 1);  // an interrupted hook is filling the old arrays
    return true;
}

void call_stack_close_top(void) {
    uint32_t depth = thread_depth();
    call_stack_pop(thread.state, clock_ticks(thread.record));
    marked_call_end(depth);
}

void call_stack_repair_to(uint32_t depth) {
    while (thread_depth() > depth) {
        thread.record->repairs++;
        call_stack_close_top();
    }
}

static void reopen(struct frame frame, uint64_t start_ticks) {
    const struct site *caller = thread.frames[thread_depth()].link->site;
    const struct site *site = site_resolve(frame.link->pc, frame.link->function);
    struct record_edge *new_edge = NULL;
    frame.link = site ? link_resolve(caller, site, frame.link->call_site, &new_edge) : NULL;
    if (!frame.link || !call_stack_reserve()) return;
    struct record_path_tally *path = path_resolve(frame.link);
    call_stack_push(thread.record, thread.state, frame, path, start_ticks, 0);
}

void call_stack_reopen(const struct frame *frames, uint32_t count, uint64_t start_ticks) {
    for (uint32_t i = 0; i < count; i++) reopen(frames[i], start_ticks);
}

void call_stack_reopen_inherited(void) {
    // The other clocks start from 0 in a new process.
    uint64_t at_fork = settings.clock == RECORD_CLOCK_COUNTER     ? process.start.counter
                       : settings.clock == RECORD_CLOCK_MONOTONIC ? process.start.ns
                                                                  : 0;
    if (switch_was_used()) at_fork = clock_ticks(thread.record);
    if (thread.inherited_depth) {
        call_stack_reopen(thread.inherited + 1, thread.inherited_depth, at_fork);
    }
    thread.inherited_depth = 0;
}
