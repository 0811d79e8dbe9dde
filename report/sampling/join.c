// Finds the process, thread, section and functions in the profile for each of the sums.
#include "report/sampling/join.h"

#include <sys/wait.h>

#include "report/model/clocks.h"
#include "report/model/lines.h"
#include "report/record/ending.h"
#include "report/record/timebase.h"
#include "report/sampling/outermost.h"

#define NO_PROCESS UINT32_MAX

// A file's missing names or lines deserve a warning once it holds one part in this many of the
// time. In a very short run, that could be one stray sample.
enum { NOTABLE_SHARE = 10, LEAST_NOTABLE_NS = 5 * 1000 * 1000 };

struct joining {
    struct profile *profile;
    const struct sums *sums;
    struct namer *namer;
    const struct process_facts *facts;
    uint32_t *ids;        // the profile's, by the namer's; NO_FUNCTION until needed
    GHashTable *hooked;   // the set of the profile's ids that have counts
    GHashTable *counted;  // for each pid, a GArray of the indexes of the processes with records
    GHashTable *joined;   // struct process_sums, by such an index
};

static uint32_t own_id(struct joining *joining, uint32_t id) {
    if (id != NO_FUNCTION && joining->ids[id] == NO_FUNCTION) {
        joining->ids[id] =
            profile_add_function(joining->profile, profile_function(joining->namer->names, id));
    }
    return joining->ids[id];
}

static void survey_counts(struct joining *joining) {
    const struct profile *profile = joining->profile;
    for (uint32_t i = 0; i < profile->threads->len; i++) {
        const GArray *edges = profile_thread(profile, i)->edges;
        for (guint j = 0; j < edges->len; j++) {
            uint32_t callee = g_array_index(edges, struct edge, j).callee;
            g_hash_table_add(joining->hooked, GUINT_TO_POINTER(callee));
        }
    }
    for (uint32_t i = 0; i < profile->processes->len; i++) {
        void *pid = GINT_TO_POINTER(profile_process(profile, i)->pid);
        if (!g_hash_table_contains(joining->counted, pid)) {
            g_hash_table_insert(joining->counted, pid, g_array_new(FALSE, FALSE, sizeof i));
        }
        g_array_append_val(g_hash_table_lookup(joining->counted, pid), i);
    }
}

static uint32_t find_counted(const struct joining *joining, const struct image *image) {
    const GArray *indexes =
        image ? g_hash_table_lookup(joining->counted, GINT_TO_POINTER(image->pid)) : NULL;
    for (guint i = 0; indexes && i < indexes->len; i++) {
        uint32_t index = g_array_index(indexes, uint32_t, i);
        const uint64_t *ran_at_ns = joining->facts->ran_at_ns;
        if (!ran_at_ns || image_ran_at(image, ran_at_ns[index])) return index;
    }
    return NO_PROCESS;
}

static char *describe_ending(const struct joining *joining, const struct image *image) {
    void *value = NULL;
    if (image && !image->end_ns) return ending_describe(RECORD_NOT_ENDED, 0, true);
    if (image && image->was_replaced) return ending_describe(RECORD_REPLACED, 0, false);
    if (!image || !g_hash_table_lookup_extended(joining->facts->statuses,
                                                GINT_TO_POINTER(image->pid), NULL, &value)) {
        return ending_describe(RECORD_VANISHED, 0, false);
    }
    int status = GPOINTER_TO_INT(value);
    return WIFSIGNALED(status) ? ending_describe(RECORD_KILLED, WTERMSIG(status), false)
                               : ending_describe(RECORD_EXITED, WEXITSTATUS(status), false);
}

static uint32_t add_process(struct joining *joining, const struct image *image) {
    g_autofree char *ending = describe_ending(joining, image);
    struct process process = {.rank = joining->facts->rank,
                              .host = g_get_host_name(),
                              .command = "other processes",
                              .ending = ending};
    if (image) {
        uint64_t end_ns = image->end_ns ? image->end_ns : record_moment_now().ns;
        process.pid = image->pid;
        process.command = image->command;
        process.wall_ns = timebase_span_ns(MAX(image->start_ns, joining->sums->since_ns), end_ns);
    }
    return profile_add_process(joining->profile, &process);
}

// Where hooks were counting, a function that has them and no count was not called: it was running
// already.
static void add_edges(struct joining *joining, GArray *edges, const struct edge_sums *sums,
                      bool was_counted) {
    guint first = edges->len;
    edge_sums_list(sums, edges);
    for (guint i = first; i < edges->len; i++) {
        struct edge *edge = &g_array_index(edges, struct edge, i);
        edge->caller = own_id(joining, edge->caller);
        edge->callee = own_id(joining, edge->callee);
        if (was_counted && g_hash_table_contains(joining->hooked, GUINT_TO_POINTER(edge->callee))) {
            edge->ncalls = 0;
        }
    }
    edges_combine(edges);
}

static void add_paths(struct joining *joining, GArray *paths, const struct path_sums *sums) {
    guint first = paths->len;
    path_sums_list(sums, paths);
    for (guint i = first; i < paths->len; i++) {
        struct path *path = &g_array_index(paths, struct path, i);
        if (path->parent != NO_PARENT) path->parent += first;
        path->function = own_id(joining, path->function);
    }
}

// If the hooks have put some threads together, one that they do not list may be among those.
static void add_threads(struct joining *joining, const struct process_sums *sums, uint32_t process,
                        bool was_counted) {
    struct profile *profile = joining->profile;
    g_autoptr(GHashTable) by_tid = g_hash_table_new(NULL, NULL);  // indexes counted from 1
    const GArray *indexes = profile_threads_of(profile, process);
    for (guint i = 0; i < indexes->len; i++) {
        uint32_t index = g_array_index(indexes, uint32_t, i);
        g_hash_table_insert(by_tid, GINT_TO_POINTER(profile_thread(profile, index)->tid),
                            GUINT_TO_POINTER(index + 1));
    }
    for (guint i = 0; i < sums->threads->len; i++) {
        const struct thread_sums *sampled = sums->threads->pdata[i];
        void *place = g_hash_table_lookup(by_tid, GINT_TO_POINTER(sampled->tid));
        if (!place) place = g_hash_table_lookup(by_tid, NULL);
        struct thread *thread = place ? profile_thread(profile, GPOINTER_TO_UINT(place) - 1)
                                      : profile_add_thread(profile, process, sampled->tid, NULL);
        thread->name = profile_text(profile, thread->tid ? sampled->name : "other threads");
        add_edges(joining, thread->edges, sampled->edges, was_counted);
        add_paths(joining, thread->paths, sampled->paths);
    }
}

static void add_sections(struct joining *joining) {
    for (uint32_t i = 0; i < joining->profile->sections->len; i++) {
        struct section *section = profile_section(joining->profile, i);
        const struct process_sums *process =
            g_hash_table_lookup(joining->joined, GUINT_TO_POINTER(section->process));
        const struct edge_sums *sums =
            process ? g_hash_table_lookup(process->sections, GSIZE_TO_POINTER(section->start_ns))
                    : NULL;
        if (sums) add_edges(joining, section->edges, sums, true);
    }
}

static void add_lines(struct joining *joining, const struct process_sums *process,
                      GHashTable *by_file) {
    GHashTableIter sites;
    g_hash_table_iter_init(&sites, process->by_site);
    for (void *key, *spent; g_hash_table_iter_next(&sites, &key, &spent);) {
        const struct code_site *site = key;
        const struct meaning *meaning = site->meaning;
        size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(by_file, site->file));
        g_hash_table_insert(by_file, (void *)site->file,
                            GSIZE_TO_POINTER(earlier + GPOINTER_TO_SIZE(spent)));
        if (!*meaning->file) continue;
        struct source_line line = {.function = own_id(joining, meaning->functions[0]),
                                   .file = meaning->file,
                                   .line = meaning->line,
                                   .tottime_ns = GPOINTER_TO_SIZE(spent),
                                   .built_ns = site->file->identity.modified_ns};
        profile_add_line(joining->profile, &line);
    }
}

static void warn_of_files(struct joining *joining, GHashTable *by_file) {
    GHashTableIter files;
    uint64_t total_ns = 0;
    g_hash_table_iter_init(&files, by_file);
    for (void *spent; g_hash_table_iter_next(&files, NULL, &spent);) {
        total_ns += GPOINTER_TO_SIZE(spent);
    }
    g_hash_table_iter_init(&files, by_file);
    for (void *file, *spent; g_hash_table_iter_next(&files, &file, &spent);) {
        if (GPOINTER_TO_SIZE(spent) > MAX(total_ns / NOTABLE_SHARE, LEAST_NOTABLE_NS)) {
            namer_warn(joining->namer, file, joining->profile);
        }
    }
}

static bool is_wanted(const struct process_facts *facts, const struct image *image) {
    if (!image) return !facts->chosen;
    if (image->end_ns && image->end_ns < facts->since_ns) return false;
    return !facts->chosen || g_hash_table_contains(facts->chosen, GINT_TO_POINTER(image->pid));
}

// A process may have been given another clock through its environment. Only those count ccalls.
static bool has_own_times(const struct profile *profile, uint32_t process) {
    const GArray *indexes = profile_threads_of(profile, process);
    for (guint i = 0; i < indexes->len; i++) {
        const GArray *edges = profile_thread(profile, g_array_index(indexes, uint32_t, i))->edges;
        if (edges->len) return is_measured(g_array_index(edges, struct edge, 0).ccalls);
    }
    return false;
}

static void add_processes(struct joining *joining) {
    g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
    struct run *run = &joining->profile->run;
    const char *fast = clock_in_record(RECORD_CLOCK_FAST)->name;
    for (guint i = 0; i < joining->sums->processes->len; i++) {
        struct process_sums *sums = joining->sums->processes->pdata[i];
        if (!is_wanted(joining->facts, sums->image)) continue;
        uint32_t index = find_counted(joining, sums->image);
        bool was_counted = index != NO_PROCESS;
        if (was_counted && has_own_times(joining->profile, index)) continue;
        if (!g_str_equal(run->clock, fast)) run->clock = MIXED_CLOCKS;
        if (!was_counted) index = add_process(joining, sums->image);
        g_hash_table_insert(joining->joined, GUINT_TO_POINTER(index), sums);
        add_threads(joining, sums, index, was_counted);
        add_lines(joining, sums, by_file);
        run->samples += sums->samples;
        run->dropped_samples += sums->dropped_samples;
        run->cut_stacks += sums->cut_stacks;
    }
    profile_combine_lines(joining->profile);
    warn_of_files(joining, by_file);
}

void join_sums(struct profile *profile, const struct sums *sums, struct namer *namer,
               const struct process_facts *facts) {
    g_autofree uint32_t *ids = g_new0(uint32_t, namer->names->functions->len);
    g_autoptr(GHashTable) hooked = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) joined = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counted =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    struct joining joining = {profile, sums, namer, facts, ids, hooked, counted, joined};
    profile->run.cut_stacks = 0;
    survey_counts(&joining);
    add_processes(&joining);
    add_sections(&joining);
    outermost_calls_join(profile);
}
