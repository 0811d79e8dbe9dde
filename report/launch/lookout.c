// Keeps the last two sightings of each thread that is in a long gap between hooks.
#include "report/launch/lookout.h"

#include "preload/shared/moment.h"
#include "preload/shared/processor.h"
#include "report/record/last_gap.h"

enum {
    // What comes after the last look is a guess, so it is kept a small part of the run.
    LOOKS_PER_RUN = 32,
    SHORTEST_INTERVAL_NS = 5 * 1000 * 1000,
    LONGEST_INTERVAL_NS = 100 * 1000 * 1000,
    // With many threads, it rests this many times as long as it looked.
    REST_PER_LOOK = 100,
};

struct sighted_thread {
    uint64_t hook_ticks;  // at the last look
    struct record_sighting seen, seen_before;
};

struct lookout {
    GHashTable *threads;  // by a record's path, an array of struct sighted_thread in its order
    uint64_t start_ns, next_ns;
};

struct visit {
    const struct record_header *header;
    GArray *threads;
    guint index;
};

struct lookout *lookout_new(void) {
    struct lookout *lookout = g_new0(struct lookout, 1);
    lookout->threads =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    lookout->start_ns = record_moment_now().ns;
    lookout->next_ns = lookout->start_ns + SHORTEST_INTERVAL_NS;
    return lookout;
}

static struct sighted_thread *next_thread(struct visit *visit) {
    if (visit->index == visit->threads->len) g_array_set_size(visit->threads, visit->index + 1);
    return &g_array_index(visit->threads, struct sighted_thread, visit->index++);
}

static void look_at_thread(void *item, uint64_t address, void *context) {
    (void)address;
    const struct record_thread *thread = item;
    struct visit *visit = context;
    struct sighted_thread *sighted = next_thread(visit);
    uint64_t hook_ticks = LOAD(thread->last_ticks);
    if (LOAD(thread->state) != RECORD_THREAD_RUNNING || hook_ticks != sighted->hook_ticks) {
        *sighted = (struct sighted_thread){.hook_ticks = hook_ticks};
        return;
    }
    struct record_sighting now;
    if (!last_gap_sight(visit->header, visit->header->pid, thread, &sighted->seen, &now)) return;
    sighted->seen_before = sighted->seen;
    sighted->seen = now;
}

static void visit_threads(struct record_file *file, GArray *threads, record_visitor *visitor) {
    struct visit visit = {file->header, threads, 0};
    record_file_visit(file, &file->header->threads, sizeof(struct record_thread), visitor, &visit);
}

static void look_at_process(struct lookout *lookout, const char *path) {
    g_autoptr(RecordFile) file = record_file_open(path, false, NULL);
    if (!file || file->header->clock == RECORD_CLOCK_CPU) return;
    GArray *threads = g_hash_table_lookup(lookout->threads, path);
    if (!threads) {
        threads = g_array_new(FALSE, TRUE, sizeof(struct sighted_thread));
        g_hash_table_insert(lookout->threads, g_strdup(path), threads);
    }
    visit_threads(file, threads, look_at_thread);
}

static uint64_t own_cpu_ns(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return timespec_ns(time);
}

uint64_t lookout_look(struct lookout *lookout, struct watcher *watcher) {
    uint64_t now_ns = record_moment_now().ns;
    if (now_ns < lookout->next_ns) return lookout->next_ns - now_ns;
    uint64_t cpu_before_ns = own_cpu_ns();
    watcher_search(watcher);
    GHashTableIter paths;
    g_hash_table_iter_init(&paths, watcher->running);
    for (void *path; g_hash_table_iter_next(&paths, &path, NULL);) look_at_process(lookout, path);
    uint64_t interval_ns = CLAMP((now_ns - lookout->start_ns) / LOOKS_PER_RUN, SHORTEST_INTERVAL_NS,
                                 LONGEST_INTERVAL_NS);
    interval_ns = MAX(interval_ns, (own_cpu_ns() - cpu_before_ns) * REST_PER_LOOK);
    lookout->next_ns = now_ns + interval_ns;
    return interval_ns;
}

static void write_sightings(void *item, uint64_t address, void *context) {
    (void)address;
    struct record_waiting *waiting = &((struct record_thread *)item)->waiting;
    const struct sighted_thread *sighted = next_thread(context);
    // The process's own look at its exit is later.
    if (waiting->seen.usage.wall_ticks || !sighted->seen.usage.wall_ticks) return;
    waiting->seen = sighted->seen;
    waiting->seen_before = sighted->seen_before;
}

void lookout_finish(struct lookout *lookout) {
    GHashTableIter records;
    g_hash_table_iter_init(&records, lookout->threads);
    for (void *path, *threads; g_hash_table_iter_next(&records, &path, &threads);) {
        g_autoptr(RecordFile) file =
            record_is_live(path) ? NULL : record_file_open(path, true, NULL);
        if (file) visit_threads(file, threads, write_sightings);
    }
    g_hash_table_unref(lookout->threads);
    g_free(lookout);
}
