// The rare changes to a thread's stack of open calls.
#include "preload/stack/call_stack.h"

#include "preload/process/record.h"
#include "preload/sections/activity.h"
#include "preload/sections/chosen_calls.h"
#include "preload/system/guard.h"
#include "preload/system/memory.h"
#include "preload/tables/call_parts.h"

bool call_stack_create(struct thread_tables *tables) {
    struct record_path *path = paths_add_root(tables->record);
    struct record_frame *entry = path ? record_allocate(sizeof *entry) : NULL;
    struct frame *root = frames_allocate(tables->record, entry, 0, 1);
    if (!root) return false;
    root->link = &root_link;
    root->address = INTPTR_MAX - 15;
    root->tally = &tables->record->root;
    root->path = &path->own;
    root->context = context_digest(root->path, root->address);
    tables->root = root;
    tables->record->bottom = entry;
    return true;
}

struct frame *call_stack_prepare(struct call call) {
    uint32_t depth = thread_depth() + 1;
    if (!depths_reserve(depth)) return NULL;
    struct record_path_tally *path = path_resolve(call.link);
    struct frame *frame = kept_frame_resolve(call, path);
    if (!frame) frame = call_stack_fill_spare(thread.top, call, path);
    if (!frame && depths_add_spare(depth)) frame = call_stack_fill_spare(thread.top, call, path);
    return frame;
}

void call_stack_close_top(enum close_reason reason) {
    uint32_t depth = thread_depth();
    call_stack_close(thread_stack_state(), waits_hook_ticks(MODE_GENERAL, thread.top), reason);
    chosen_call_end(depth);
}

void call_stack_repair_to(uint32_t depth) {
    while (thread_depth() > depth) call_stack_close_top(CLOSED_BY_REPAIR);
}

void call_stack_copy(const struct frame *top, uint32_t count, struct call *calls) {
    for (; count > 0; top = top->caller) calls[--count] = frame_call(top);
}

static void reopen(struct call call, uint64_t start_ticks) {
    const struct site *site = site_resolve(call.link->pc, call.link->function);
    struct record_edge *new_edge = NULL;
    call.link =
        site ? link_resolve(thread.top->link->site, site, call.link->return_address, &new_edge)
             : NULL;
    struct frame *frame = call.link ? call_stack_prepare(call) : NULL;
    if (!frame) return;
    call_stack_push(thread_stack_state(), frame, start_ticks);
    call_parts_of(frame->record, frame->owner)->reopened = true;
    LOCK();
    activity_note_running(thread.tables, call.link->function_id);
}

void call_stack_reopen(const struct call *calls, uint32_t count, uint64_t start_ticks) {
    for (uint32_t i = 0; i < count; i++) reopen(calls[i], start_ticks);
}

void call_stack_inherit(const struct frame *top, uint64_t start_ticks) {
    struct call *calls = top->depth ? memory_allocate(top->depth * sizeof *calls) : NULL;
    if (!calls) return;
    call_stack_copy(top, top->depth, calls);
    call_stack_reopen(calls, top->depth, start_ticks);
}
