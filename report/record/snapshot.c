// Copies the threads' tallies, from a process that may be changing them meanwhile.
#include "report/record/snapshot.h"

#include "preload/system/processor.h"

// A call that ends during the copy may be missed. That is let pass if it was this short.
enum { NEGLIGIBLE_NS = 100 * 1000, ATTEMPTS = 5 };

struct open_time {
    uint64_t total_ticks, child_ticks;
};

struct copier {
    struct record_file *file;
    const struct timeline *timeline;
    GArray *snapshots;
};

static const struct record_frame *frames_of(struct record_file *file,
                                            const struct record_thread *thread, uint32_t *depth) {
    *depth = ACQUIRE(thread->depth);
    const struct record_frame *frames =
        record_file_at(file, ACQUIRE(thread->frames), (*depth + (size_t)1) * sizeof *frames);
    if (!frames) *depth = 0;
    return frames;
}

static GArray *copy_frames(struct record_file *file, const struct record_thread *thread) {
    uint32_t depth = 0;
    const struct record_frame *frames = frames_of(file, thread, &depth);
    GArray *copy = g_array_new(FALSE, FALSE, sizeof *frames);
    if (!frames || !record_file_take(file, thread->frames, depth * sizeof *frames)) return copy;
    return g_array_append_vals(copy, frames + 1, depth);
}

static uint32_t count_still_open(struct record_file *file, const struct record_thread *thread,
                                 const GArray *earlier) {
    uint32_t depth = 0;
    const struct record_frame *frames = frames_of(file, thread, &depth);
    const struct record_frame *before = (const struct record_frame *)earlier->data;
    uint32_t count = 0;
    while (count < MIN(depth, earlier->len) && frames[count + 1].tally == before[count].tally &&
           frames[count + 1].start_ticks == before[count].start_ticks) {
        count++;
    }
    return count;
}

static struct open_time *open_time_of(GHashTable *times, const void *tally) {
    struct open_time *time = g_hash_table_lookup(times, tally);
    if (!time) g_hash_table_insert(times, (void *)tally, time = g_new0(struct open_time, 1));
    return time;
}

// By the address of each tally, what closing the open frames at `now` would add to it.
static GHashTable *open_times(const GArray *frames, uint64_t now) {
    GHashTable *times = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const struct record_frame *frame = (const struct record_frame *)frames->data;
    if (frames->len) now = MAX(now, frame[frames->len - 1].start_ticks);
    for (uint32_t i = 0; i < frames->len; i++) {
        uint64_t elapsed = now - frame[i].start_ticks;
        open_time_of(times, frame[i].tally)->total_ticks += elapsed;
        open_time_of(times, frame[i].path)->total_ticks += elapsed;
        if (i > 0) open_time_of(times, frame[i - 1].tally)->child_ticks += elapsed;
    }
    return times;
}

// `member` lies in the copy `item`, whose original is at `address`.
static struct open_time time_for(GHashTable *times, uint64_t address, const void *item,
                                 const void *member) {
    uintptr_t original = address + ((const char *)member - (const char *)item);
    const struct open_time *time = g_hash_table_lookup(times, (const void *)original);
    return time ? *time : (struct open_time){0};
}

static void close_edges(GArray *edges, const GArray *addresses, GHashTable *times) {
    for (guint i = 0; i < edges->len; i++) {
        struct record_thread_edge *edge = &g_array_index(edges, struct record_thread_edge, i);
        for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
            struct record_tally *tally = &edge->tallies[kind];
            struct open_time time =
                time_for(times, g_array_index(addresses, uint64_t, i), edge, tally);
            tally->total_ticks += time.total_ticks;
            tally->child_ticks += time.child_ticks;
        }
    }
}

static void close_paths(GArray *paths, const GArray *addresses, GHashTable *times) {
    for (guint i = 0; i < paths->len; i++) {
        struct record_path *path = &g_array_index(paths, struct record_path, i);
        uint64_t address = g_array_index(addresses, uint64_t, i);
        path->own.total_ticks += time_for(times, address, path, &path->own).total_ticks;
        path->beyond.total_ticks += time_for(times, address, path, &path->beyond).total_ticks;
    }
}

// False when a call of some length ended meanwhile, and the copy had better be made again.
static bool take(const struct copier *copier, const struct record_thread *thread,
                 struct snapshot *snapshot) {
    struct record_file *file = copier->file;
    g_autoptr(GArray) edge_addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GArray) path_addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    uint64_t began = timeline_thread_ticks(copier->timeline, thread);
    g_autoptr(GArray) frames = copy_frames(file, thread);
    snapshot->paths =
        record_file_copy(file, &thread->paths, sizeof(struct record_path), path_addresses);
    snapshot->edges =
        record_file_copy(file, &thread->edges, sizeof(struct record_thread_edge), edge_addresses);
    snapshot->thread = *thread;
    uint64_t now = timeline_thread_ticks(copier->timeline, thread);

    uint32_t open = count_still_open(file, thread, frames);
    uint64_t missed_ticks =
        open < frames->len ? began - g_array_index(frames, struct record_frame, open).start_ticks
                           : 0;
    g_array_set_size(frames, open);
    g_autoptr(GHashTable) times = open_times(frames, now);
    close_edges(snapshot->edges, edge_addresses, times);
    close_paths(snapshot->paths, path_addresses, times);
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
