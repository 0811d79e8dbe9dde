// Adds each stretch to its thread, to the sections that it overlaps, and to its line.
#include "report/sampling/sums.h"

// Past these, paths end in marked leaves, and threads and processes share their sums.
enum { MOST_PATHS = 200 * 1000, MOST_THREADS = 2048, MOST_PROCESSES = 1024 };

static void free_thread(void *item) {
    struct thread_sums *thread = item;
    edge_sums_free(thread->edges);
    path_sums_free(thread->paths);
    g_free(thread);
}

static void free_process(void *item) {
    struct process_sums *process = item;
    if (process->image) image_release(process->image);
    g_ptr_array_unref(process->threads);
    g_hash_table_unref(process->by_tid);
    g_hash_table_unref(process->by_site);
    g_hash_table_unref(process->sections);
    g_free(process);
}

struct sums *sums_new(uint64_t since_ns) {
    struct sums sums = {
        .since_ns = since_ns,
        .processes = g_ptr_array_new_with_free_func(free_process),
        .by_image = g_hash_table_new(NULL, NULL),
        .path_budget = MOST_PATHS,
        .thread_budget = MOST_THREADS,
        .process_budget = MOST_PROCESSES,
        .last_chains = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
    };
    return g_memdup2(&sums, sizeof sums);
}

void sums_free(struct sums *sums) {
    g_ptr_array_unref(sums->processes);
    g_hash_table_unref(sums->by_image);
    g_array_unref(sums->last_chains);
    g_free(sums);
}

// One that has a record is in the profile in any case.
static struct process_sums *process_for(struct sums *sums, struct image *image, bool has_record) {
    struct process_sums *process = g_hash_table_lookup(sums->by_image, image);
    if (process) return process;
    if (!has_record && sums->process_budget == 0) image = NULL;
    process = g_hash_table_lookup(sums->by_image, image);
    if (process) return process;
    if (image && !has_record) sums->process_budget--;
    process = g_new(struct process_sums, 1);
    *process = (struct process_sums){
        .image = image ? g_atomic_rc_box_acquire(image) : NULL,
        .threads = g_ptr_array_new_with_free_func(free_thread),
        .by_tid = g_hash_table_new(NULL, NULL),
        .by_site = g_hash_table_new(NULL, NULL),
        .sections = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)edge_sums_free),
    };
    g_ptr_array_add(sums->processes, process);
    g_hash_table_insert(sums->by_image, image, process);
    return process;
}

static struct thread_sums *thread_for(struct sums *sums, struct process_sums *process,
                                      int32_t tid) {
    if (!process->image) tid = 0;
    struct thread_sums *thread = g_hash_table_lookup(process->by_tid, GINT_TO_POINTER(tid));
    if (thread) return thread;
    if (tid && tid != process->image->pid) {
        tid = sums->thread_budget ? tid : 0;
        sums->thread_budget -= tid != 0;
        thread = g_hash_table_lookup(process->by_tid, GINT_TO_POINTER(tid));
        if (thread) return thread;
    }
    thread = g_new(struct thread_sums, 1);
    *thread = (struct thread_sums){.tid = tid, .edges = edge_sums_new(), .paths = path_sums_new()};
    g_ptr_array_add(process->threads, thread);
    g_hash_table_insert(process->by_tid, GINT_TO_POINTER(tid), thread);
    return thread;
}

// The part of a stretch's time that lies within `period`, while recording was on.
static uint64_t time_within(const struct stretch *stretch, struct period period,
                            const struct periods *periods) {
    // A sample stands for one moment.
    uint64_t end_ns = MAX(stretch->to_ns, stretch->from_ns + 1);
    struct period shared = {MAX(stretch->from_ns, period.from_ns), MIN(end_ns, period.to_ns)};
    if (shared.from_ns >= shared.to_ns) return 0;
    uint64_t enabled_ns = shared.to_ns - shared.from_ns - periods_disabled_ns(periods, shared);
    return (uint64_t)((unsigned __int128)stretch->spent_ns * enabled_ns /
                      (end_ns - stretch->from_ns));
}

static void find_outermost(struct sums *sums, const GArray *functions, bool *is_outermost) {
    sums->chains++;
    for (guint i = 0; i < functions->len; i++) {
        uint32_t id = g_array_index(functions, uint32_t, i);
        if (id >= sums->last_chains->len) g_array_set_size(sums->last_chains, id + 1);
        uint64_t *last = &g_array_index(sums->last_chains, uint64_t, id);
        is_outermost[i] = *last != sums->chains;
        *last = sums->chains;
    }
}

struct addition {
    const struct sums *sums;
    const struct stretch *stretch;
    const struct periods *periods;
    struct process_sums *process;
    struct timed_chain chain;
};

static void add_to_section(const struct section_period *section, void *context) {
    struct addition *addition = context;
    struct period period = section->period;
    period.from_ns = MAX(period.from_ns, addition->sums->since_ns);
    addition->chain.spent_ns = time_within(addition->stretch, period, addition->periods);
    if (addition->chain.spent_ns == 0) return;
    void *key = GSIZE_TO_POINTER(section->start_ns);
    struct edge_sums *edges = g_hash_table_lookup(addition->process->sections, key);
    if (!edges) g_hash_table_insert(addition->process->sections, key, edges = edge_sums_new());
    edge_sums_add(edges, &addition->chain);
}

static void add_to_site(struct process_sums *sums, const struct code_site *site,
                        uint64_t spent_ns) {
    uint64_t earlier_ns = GPOINTER_TO_SIZE(g_hash_table_lookup(sums->by_site, site));
    g_hash_table_insert(sums->by_site, (void *)site, GSIZE_TO_POINTER(earlier_ns + spent_ns));
}

void sums_add(struct sums *sums, const struct stretch *stretch, const struct chain *chain,
              const struct periods *periods) {
    uint64_t spent_ns = time_within(stretch, (struct period){sums->since_ns, UINT64_MAX}, periods);
    if (spent_ns == 0) return;
    struct process_sums *process = process_for(sums, stretch->image, periods != NULL);
    process->dropped_samples += chain->is_overhead && stretch->is_sample;
    if (chain->is_overhead) return;
    process->samples += stretch->is_sample;
    process->cut_stacks += stretch->is_sample && chain->is_cut;

    g_autofree bool *is_outermost = g_new(bool, chain->functions->len);
    find_outermost(sums, chain->functions, is_outermost);
    struct timed_chain timed = {(const uint32_t *)chain->functions->data, is_outermost,
                                chain->functions->len, stretch->activity, spent_ns};
    struct thread_sums *thread = thread_for(sums, process, stretch->tid);
    memcpy(thread->name, stretch->thread_name, sizeof thread->name);
    edge_sums_add(thread->edges, &timed);
    path_sums_add(thread->paths, &timed, &sums->path_budget);
    if (chain->site) add_to_site(process, chain->site, spent_ns);
    struct addition addition = {sums, stretch, periods, process, timed};
    periods_each_section(periods, (struct period){stretch->from_ns, stretch->to_ns + 1},
                         add_to_section, &addition);
}
