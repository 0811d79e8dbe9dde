// Makes a thread's tables, and puts them to use.
#include "preload/stack/thread_tables.h"

#include "preload/process/record.h"
#include "preload/stack/call_stack.h"
#include "preload/system/kernel.h"
#include "preload/system/memory.h"

struct thread_tables *thread_tables_new(void) {
    struct thread_tables *tables = memory_allocate(sizeof *tables);
    struct record_thread *entry = tables ? record_list_next(&record->threads, sizeof *entry) : NULL;
    if (!entry) return NULL;
    entry->state = RECORD_THREAD_UNUSED;
    entry->long_gap_ticks = UINT64_MAX;
    // The fast path ends a call that began at this very tick with no further check. One from before
    // a fork must never seem to have: its start reads as 0, or as the parent's clock.
    entry->sampled.ns = process.generation;
    record_list_commit(&record->threads);
    tables->record = entry;
    tables->kept_frames = tables->links = tables->paths = &hash_table_empty;
    tables->edges = tables->functions = &hash_table_empty;
    tables->shelved_frames = tables->shelved_links = &hash_table_empty;
    tables->depths = &no_depths;
    tables->frame_cache = &frame_cache_empty;
    return call_stack_create(tables) ? tables : NULL;
}

void thread_tables_adopt(struct thread_tables *tables) {
    thread.tables = tables;
    thread.record = tables->record;
    thread.frame_cache = tables->frame_cache;
    thread.kept_frames = tables->kept_frames;
    thread.links = tables->links;
    thread.paths = tables->paths;
    thread.depths = tables->depths;
    thread.followed_depth = 0;
    thread.calls_until_path_retry = thread.calls_until_frame_retry = 0;
    thread.record->tid = (int32_t)KERNEL(gettid);
    tables->root->record->resumed_ticks = 0;
    thread_set_top(tables->root);
}
