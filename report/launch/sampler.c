// Drives the sampled clock.
#include "report/launch/sampler.h"

#include <sys/prctl.h>

#include "preload/shared/processor.h"
#include "report/launch/placement.h"
#include "report/record/record_file.h"

// With no processor to itself, each sample takes several microseconds from the program.
enum { INTERVAL_NS = 50 * 1000, CROWDED_INTERVAL_NS = 400 * 1000 };
// Asking where a thread runs costs more than a sample, so it is done seldom and for few.
enum { FIRST_PLACEMENT = 10, SAMPLES_PER_PLACEMENT = 200, PLACED_THREAD_LIMIT = 64 };

struct sampled_thread {
    struct record_thread *record;  // in the mapping
    uint64_t ns;                   // its clock, which nobody else writes
};

struct target {
    struct record_file *file;
    GArray *threads;  // struct sampled_thread
    uint64_t sampled_at_ns;
};

struct sampler {
    GHashTable *targets;  // by path
    struct placement placement;
    bool crowded;
    uint64_t rounds;
};

static void target_free(void *data) {
    struct target *target = data;
    record_file_close(target->file);
    g_array_unref(target->threads);
    g_free(target);
}

struct sampler *sampler_new(void) {
    struct sampler *sampler = g_new0(struct sampler, 1);
    sampler->targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, target_free);
    placement_start(&sampler->placement);
    return sampler;
}

void sampler_free(struct sampler *sampler) {
    prctl(PR_SET_TIMERSLACK, 0);
    placement_apply(&sampler->placement);
    g_hash_table_unref(sampler->targets);
    g_free(sampler);
}

// NULL while the process is still writing the header. A running process's record is never closed
// here after being opened for writing, since the watcher would take that for its end.
static struct target *target_for(struct sampler *sampler, const char *path) {
    struct target *target = g_hash_table_lookup(sampler->targets, path);
    if (target) return target;
    struct record_file *file = record_is_blank(path) ? NULL : record_file_open(path, true, NULL);
    if (!file) return NULL;
    // By default the kernel would double each sleep. Set this late, since a child inherits it.
    prctl(PR_SET_TIMERSLACK, 1);
    target = g_new0(struct target, 1);
    target->file = file;
    target->threads = g_array_new(FALSE, FALSE, sizeof(struct sampled_thread));
    g_hash_table_insert(sampler->targets, g_strdup(path), target);
    return target;
}

// The time since the last sample goes to whatever the thread is doing now, unless that is a hook.
// The swap must be the first touch of the word's cache line: a thread stalls while the line is
// away, and it stalls inside a hook.
static void sample_thread(struct record_header *header, struct sampled_thread *thread,
                          uint64_t elapsed_ns) {
    // A thread counts as ended while its key destructors may still be making calls.
    const struct record_thread *record = thread->record;
    uint32_t state = LOAD(record->state);
    if (state == RECORD_THREAD_UNUSED) return;
    if (state == RECORD_THREAD_ENDED && LOAD(record->top) == record->bottom) return;
    uint64_t expected = thread->ns << CHAR_BIT;
    uint64_t advanced = (thread->ns + elapsed_ns) << CHAR_BIT;
    if (__atomic_compare_exchange_n(&thread->record->sampled.word, &expected, advanced, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        thread->ns += elapsed_ns;
        header->samples++;
    } else {
        header->dropped_samples++;
    }
}

static void add_thread(void *item, uint64_t address, void *context) {
    (void)address;
    struct record_thread *record = item;
    struct sampled_thread thread = {record, LOAD(record->sampled.word) >> CHAR_BIT};
    g_array_append_val((GArray *)context, thread);
}

static void sample_process(struct target *target) {
    struct record_header *header = target->file->header;
    if (LOAD(header->ending) != RECORD_NOT_ENDED) return;
    uint64_t now = record_moment_for(header, record_moment_now()).ns;
    header->sampled_until_ns = now;
    for (guint i = 0; i < target->threads->len; i++) {
        sample_thread(header, &g_array_index(target->threads, struct sampled_thread, i),
                      now - target->sampled_at_ns);
    }
    target->sampled_at_ns = now;
    // After the samples, so that a new thread is given no time from before it began.
    if (LOAD(header->threads.count) == target->threads->len) return;
    g_array_set_size(target->threads, 0);
    target->file->bytes_taken = 0;
    record_file_visit(target->file, &header->threads, sizeof(struct record_thread), add_thread,
                      target->threads);
}

static void keep_out_of_the_way(struct sampler *sampler) {
    unsigned asked = 0;
    GHashTableIter targets;
    g_hash_table_iter_init(&targets, sampler->targets);
    for (struct target *target; g_hash_table_iter_next(&targets, NULL, (void **)&target);) {
        for (guint i = 0; i < target->threads->len; i++) {
            const struct record_thread *thread =
                g_array_index(target->threads, struct sampled_thread, i).record;
            if (LOAD(thread->state) != RECORD_THREAD_RUNNING || asked++ >= PLACED_THREAD_LIMIT)
                continue;
            placement_avoid(&sampler->placement, target->file->header->pid, thread->tid);
        }
    }
    sampler->crowded = !placement_apply(&sampler->placement);
}

uint64_t sampler_interval_ns(const struct sampler *sampler) {
    return sampler->crowded ? CROWDED_INTERVAL_NS : INTERVAL_NS;
}

static gboolean has_ended(void *path, void *target, void *running) {
    (void)target;
    return !g_hash_table_contains(running, path);
}

void sampler_sample(struct sampler *sampler, GHashTable *running) {
    g_hash_table_foreach_remove(sampler->targets, has_ended, running);
    GHashTableIter paths;
    g_hash_table_iter_init(&paths, running);
    for (void *path; g_hash_table_iter_next(&paths, &path, NULL);) {
        struct target *target = target_for(sampler, path);
        if (target) sample_process(target);
    }
    if (++sampler->rounds % SAMPLES_PER_PLACEMENT == FIRST_PLACEMENT) keep_out_of_the_way(sampler);
}
