// The rare changes to a thread's stack of open calls.
#include "preload/stack/call_stack.h"

#include "preload/process/record.h"
#include "preload/sections/marked_calls.h"
#include "preload/system/memory.h"

bool call_stack_create(struct thread_tables *tables) {
    struct record_path *path = paths_add_root(tables->record);
    struct record_frame *twin = path ? record_allocate(sizeof *twin) : NULL;
    struct frame *root = frames_allocate(tables->record, twin, 0, 1);
    if (!root) return false;
    root->link = &root_link;
    root->address = INTPTR_MAX - 15;
    root->tally = &tables->record->root;
    root->path = &path->own;
    root->context = context_digest(root->path, root->address);
    tables->root = root;
    tables->record->bottom = twin;
    return true;
}

struct frame *call_stack_prepare(struct call call) {
    uint32_t depth = thread_depth() + 1;
    if (!levels_reserve(depth)) return NULL;
    struct record_path_tally *path = path_resolve(call.link);
    struct frame *frame = kept_frame_resolve(call, path);
    if (!frame) frame = call_stack_fill_spare(thread.top, call, path);
    if (!frame && levels_add_spare(depth)) frame = call_stack_fill_spare(thread.top, call, path);
    return frame;
}

void call_stack_close_top(void) {
    uint32_t depth = thread_depth();
    call_stack_close(thread_view(), clock_ticks(thread.record));
    marked_call_end(depth);
}

void call_stack_repair_to(uint32_t depth) {
    while (thread_depth() > depth) {
        thread.record->repairs++;
        call_stack_close_top();
    }
}

void call_stack_copy(const struct frame *top, uint32_t count, struct call *calls) {
    for (; count > 0; top = top->caller) calls[--count] = frame_call(top);
}

static void reopen(struct call call, uint64_t start_ticks) {
    const struct site *site = site_resolve(call.link->pc, call.link->function);
    struct record_edge *new_edge = NULL;
    call.link =
        site ? link_resolve(thread.top->link->site, site, call.link->call_site, &new_edge) : NULL;
    struct frame *frame = call.link ? call_stack_prepare(call) : NULL;
    if (frame) call_stack_push(thread_view(), frame, start_ticks);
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
