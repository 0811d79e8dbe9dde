// Copies the threads' tallies, from a process that may be changing them meanwhile.
#include "report/record/snapshot.h"

#include "preload/shared/processor.h"

// A call that ends during the copy may be missed. That is let pass if it was this short.
enum { NEGLIGIBLE_NS = 100 * 1000, ATTEMPTS = 5 };

struct copier {
    struct record_file *file;
    const struct timeline *timeline;
    GArray *snapshots;
};

// The open calls, the outermost first.
static GArray *copy_open_frames(struct record_file *file, const struct record_thread *thread) {
    GArray *copy = g_array_new(FALSE, FALSE, sizeof(struct record_frame));
    const struct record_frame *frame = record_file_take(file, ACQUIRE(thread->top), sizeof *frame);
    while (frame && LOAD(frame->caller)) {
        g_array_append_val(copy, *frame);
        frame = record_file_take(file, LOAD(frame->caller), sizeof *frame);
    }
    struct record_frame *calls = (struct record_frame *)copy->data;
    for (guint i = 0; i < copy->len / 2; i++) {
        struct record_frame inner = calls[i];
        calls[i] = calls[copy->len - 1 - i];
        calls[copy->len - 1 - i] = inner;
    }
    return copy;
}

static uint32_t count_still_open(struct record_file *file, const struct record_thread *thread,
                                 const GArray *earlier) {
    g_autoptr(GArray) later = copy_open_frames(file, thread);
    uint32_t count = 0;
    while (count < MIN(later->len, earlier->len) &&
           record_frame_is_same_call(&g_array_index(later, struct record_frame, count),
                                     &g_array_index(earlier, struct record_frame, count))) {
        count++;
    }
    return count;
}

// What frames hold that the tallies lack. Both tables lead to a struct record_tally.
struct arrears {
    GHashTable *of_edges;  // by record_tally_number
    GHashTable *of_paths;  // by the address of a path's tally
};

static struct record_tally *entry_of(GHashTable *table, uint64_t key) {
    struct record_tally *tally = g_hash_table_lookup(table, GSIZE_TO_POINTER(key));
    if (tally) return tally;
    tally = g_new0(struct record_tally, 1);
    g_hash_table_insert(table, GSIZE_TO_POINTER(key), tally);
    return tally;
}

static struct record_tally owed_to(GHashTable *table, uint64_t key) {
    const struct record_tally *tally = g_hash_table_lookup(table, GSIZE_TO_POINTER(key));
    return tally ? *tally : (struct record_tally){0};
}

static void note_calls(void *item, uint64_t address, void *context) {
    (void)address;
    const struct record_frame *frame = item;
    const struct arrears *arrears = context;
    uint64_t calls = LOAD(frame->calls);
    if (!calls) return;
    entry_of(arrears->of_edges, frame->tally)->calls += calls;
    entry_of(arrears->of_paths, (uintptr_t)frame->path)->calls += calls;
}

// Notes what closing the open frames at `now` would add.
static void note_open_time(const struct arrears *arrears, const GArray *frames, uint64_t now) {
    const struct record_frame *frame = (const struct record_frame *)frames->data;
    if (frames->len) now = MAX(now, frame[frames->len - 1].start_ticks);
    for (uint32_t i = 0; i < frames->len; i++) {
        uint64_t elapsed = now - frame[i].start_ticks;
        entry_of(arrears->of_edges, frame[i].tally)->total_ticks += elapsed;
        entry_of(arrears->of_paths, (uintptr_t)frame[i].path)->total_ticks += elapsed;
        if (i > 0) entry_of(arrears->of_edges, frame[i - 1].tally)->child_ticks += elapsed;
    }
}

static void settle_edges(GArray *edges, GHashTable *arrears) {
    for (guint i = 0; i < edges->len; i++) {
        struct record_thread_edge *edge = &g_array_index(edges, struct record_thread_edge, i);
        struct record_thread_edge owed;
        for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
            owed.tallies[kind] = owed_to(arrears, record_tally_number(edge->edge, kind));
        }
        record_edge_add(edge, &owed);
    }
}

static void settle_path_tally(struct record_path_tally *tally, struct record_tally owed) {
    tally->calls += owed.calls;
    tally->total_ticks += owed.total_ticks;
}

static void settle_paths(GArray *paths, const GArray *addresses, GHashTable *arrears) {
    for (guint i = 0; i < paths->len; i++) {
        struct record_path *path = &g_array_index(paths, struct record_path, i);
        uint64_t address = g_array_index(addresses, uint64_t, i);
        settle_path_tally(&path->own,
                          owed_to(arrears, address + offsetof(struct record_path, own)));
        settle_path_tally(&path->beyond,
                          owed_to(arrears, address + offsetof(struct record_path, beyond)));
    }
}

// False when a call of some length ended meanwhile, and the copy had better be made again.
static bool take(const struct copier *copier, const struct record_thread *thread,
                 struct snapshot *snapshot) {
    struct record_file *file = copier->file;
    g_autoptr(GHashTable) of_edges = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) of_paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct arrears arrears = {of_edges, of_paths};
    g_autoptr(GArray) path_addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    // First, so that every tally that these lead to is among those copied.
    record_file_visit(file, &thread->frames, sizeof(struct record_frame), note_calls, &arrears);
    uint64_t began = timeline_thread_ticks(copier->timeline, thread);
    g_autoptr(GArray) frames = copy_open_frames(file, thread);
    snapshot->paths =
        record_file_copy(file, &thread->paths, sizeof(struct record_path), path_addresses);
    snapshot->edges =
        record_file_copy(file, &thread->edges, sizeof(struct record_thread_edge), NULL);
    snapshot->thread = *thread;
    uint64_t now = timeline_thread_ticks(copier->timeline, thread);

    uint32_t open = count_still_open(file, thread, frames);
    uint64_t missed_ticks =
        open < frames->len ? began - g_array_index(frames, struct record_frame, open).start_ticks
                           : 0;
    g_array_set_size(frames, open);
    note_open_time(&arrears, frames, now);
    settle_edges(snapshot->edges, of_edges);
    settle_paths(snapshot->paths, path_addresses, of_paths);
    return timeline_ns(copier->timeline, missed_ticks) < NEGLIGIBLE_NS;
}

static void clear_snapshot(void *item) {
    struct snapshot *snapshot = item;
    g_array_unref(snapshot->edges);
    g_array_unref(snapshot->paths);
}

static void copy_thread(void *item, uint64_t address, void *context) {
    const struct copier *copier = context;
    const struct record_thread *thread = item;
    if (ACQUIRE(thread->state) == RECORD_THREAD_UNUSED || copier->file->damaged) return;
    struct snapshot snapshot = {.address = address};
    for (int attempt = 1; !take(copier, thread, &snapshot) && attempt < ATTEMPTS; attempt++) {
        clear_snapshot(&snapshot);
    }
    g_array_append_val(copier->snapshots, snapshot);
}

GArray *snapshots_take(struct record_file *file, const struct timeline *timeline) {
    struct copier copier = {file, timeline, g_array_new(FALSE, FALSE, sizeof(struct snapshot))};
    g_array_set_clear_func(copier.snapshots, clear_snapshot);
    record_file_visit(file, &file->header->threads, sizeof(struct record_thread), copy_thread,
                      &copier);
    return copier.snapshots;
}
