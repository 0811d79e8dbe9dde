// Gives threads their tables, and takes them back.
#include "preload/life/threads.h"

#include "preload/counting/direct_slots.h"
#include "preload/counting/hot_slots.h"
#include "preload/life/recording.h"
#include "preload/phases/phases.h"
#include "preload/process/record.h"
#include "preload/sections/boundary.h"
#include "preload/sections/switch.h"
#include "preload/stack/call_stack.h"
#include "preload/stack/thread_tables.h"
#include "preload/system/guard.h"
#include "preload/system/libc.h"
#include "preload/waits/waits.h"

// The first threads to end keep their tables, and so have rows of their own. The rest hand theirs
// on, so that memory follows the threads alive. An entry is a link, a path or a kept frame, and
// takes about 200 bytes.
enum {
    FEWEST_WITH_OWN_ROWS = 32,
    MOST_WITH_OWN_ROWS = 1000,
    ENTRIES_OF_ENDED_THREADS = 128 * 1024,
    REUSE_ATTEMPTS = 4,
};

static pthread_key_t ending_key;
static uint64_t ended_count, ended_entries;
static struct thread_tables *first_ended, *last_ended;

static void queue_ended(struct thread_tables *tables) {
    tables->next_ended = NULL;
    *(first_ended ? &last_ended->next_ended : &first_ended) = tables;
    last_ended = tables;
}

// Other destructors can run after ours and make more calls, so only the kernel knows when a thread
// is done with its tables.
static struct thread_tables *take_ended_tables(void) {
    for (int attempt = 0; attempt < REUSE_ATTEMPTS && first_ended; attempt++) {
        struct thread_tables *tables = first_ended;
        first_ended = tables->next_ended;
        if (KERNEL(tgkill, process.pid, tables->record->tid, 0) == -ESRCH) {
            tables->record->shared = true;
            return tables;
        }
        queue_ended(tables);
    }
    return NULL;
}

// Keeps the frames that were open when this thread forked, for it to reopen in the child.
static void leave_parent_tables(void) {
    if (thread.top->depth) thread.inherited = thread.top;
    thread_set_aside();
}

static uint64_t ticks_at_fork(void) {
    if (process.was_disabled) return clock_ticks(thread.record);
    if (settings.clock == RECORD_CLOCK_COUNTER) return process.start.counter;
    // The other clocks start from 0 in a new process.
    return settings.clock == RECORD_CLOCK_MONOTONIC ? process.start.ns : 0;
}

static bool thread_has_tables(void) {
    return thread.tables && frame_is_current(thread.tables->root);
}

// A handler forked, and returned into a hook, which then put a frame of the parent's on top. That
// one knows which calls are open, and the record knows which it has displaced.
static void take_back_top(void) {
    const struct frame *parents = thread.top;
    thread.top = thread.record->top->original;
    uint64_t now = clock_ticks(thread.record);
    while (thread_depth() > 0) call_stack_close(thread_stack_state(), now, CLOSED_BY_FORK);
    call_stack_inherit(parents, now);
}

bool threads_start_this_one(void) {
    LOCK();
    if (thread_has_tables()) {
        take_back_top();
        return true;
    }
    leave_parent_tables();
    if (!recording_start()) return false;
    struct thread_tables *tables = take_ended_tables();
    if (!tables) tables = thread_tables_new();
    if (!tables) return false;
    thread_tables_adopt(tables);
    hot_slots_adopt();
    direct_slots_adopt();
    boundary_watch(tables);
    waits_start(thread.record);
    if (thread.inherited && !process.was_disabled) waits_start_at_fork(thread.record);
    switch_apply_to_new(thread.record);
    thread_note_name();
    PUBLISH(thread.record->state, RECORD_THREAD_RUNNING);
    libc.pthread_setspecific(ending_key, &thread);
    if (thread.inherited) call_stack_inherit(thread.inherited, ticks_at_fork());
    thread.inherited = NULL;
    return true;
}

static bool keeps_own_rows(const struct thread_tables *tables) {
    ended_count++;
    ended_entries += tables->links->count + tables->paths->count + tables->kept_frames->count;
    return ended_count <= FEWEST_WITH_OWN_ROWS ||
           (ended_count <= MOST_WITH_OWN_ROWS && ended_entries <= ENTRIES_OF_ENDED_THREADS);
}

// pthread_exit and cancellation skip the exit hooks of C code, so frames may still be open.
static void end_thread(void *unused) {
    (void)unused;
    GUARD();
    if (!thread_has_tables() || !thread_make_ready()) return;
    call_stack_repair_to(0);
    phases_end_thread();
    thread_note_name();
    LOCK();
    PUBLISH(thread.record->state, RECORD_THREAD_ENDED);
    if (!keeps_own_rows(thread.tables)) queue_ended(thread.tables);
}

void threads_watch_endings(void) {
    // As one of the first keys, it has room in every thread and never makes libc allocate.
    libc.pthread_key_create(&ending_key, end_thread);
}

static void read_name(struct record_thread *running) {
    long length =
        kernel_read_thread_file(running->tid, "comm", running->name, sizeof running->name);
    if (length > 0) running->name[length - 1] = '\0';
}

void threads_note_exit(void) {
    struct record_thread *entry;
    RECORD_LIST_EACH(entry, record->threads) {
        if (entry->state != RECORD_THREAD_RUNNING) continue;
        read_name(entry);
        waits_note_exit(entry);
        // A reader can tell what any other clock says at the end.
        if (settings.clock == RECORD_CLOCK_CPU) STORE(entry->last_ticks, clock_ticks(entry));
    }
}

void threads_forget(void) {
    ended_count = ended_entries = 0;
    first_ended = NULL;
    leave_parent_tables();
}
