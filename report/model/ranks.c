// Sums each rank's threads, and keeps the least, the most and the total of each function's figures.
#include "report/model/ranks.h"

#include "report/model/error.h"

static const struct process *process_of(const struct profile *profile,
                                        const struct thread *thread) {
    return profile_process(profile, thread->process);
}

static int compare_ranks(const void *left, const void *right, void *profile) {
    return COMPARE(process_of(profile, *(const struct thread *const *)left)->rank,
                   process_of(profile, *(const struct thread *const *)right)->rank);
}

static GPtrArray *threads_by_rank(const struct profile *profile) {
    GPtrArray *threads = g_ptr_array_new();
    for (guint i = 0; i < profile->threads->len; i++) {
        struct thread *thread = profile_thread(profile, i);
        if (process_of(profile, thread)->rank != NO_RANK) g_ptr_array_add(threads, thread);
    }
    g_ptr_array_sort_with_data(threads, compare_ranks, (void *)profile);
    return threads;
}

// `sums` holds the rank's figures by function id, and is left empty for the next rank.
static void add_rank(struct rank_table *table, const struct process *process, struct edge *sums,
                     guint function_count) {
    bool is_first = table->rank_count++ == 0;
    for (guint id = 0; id < function_count; id++) {
        const uint64_t figures[RANK_MEASURES] = {
            [SORT_CUMTIME] = sums[id].primitive_ns, [SORT_TOTTIME] = sums[id].tottime_ns,
            [SORT_NCALLS] = sums[id].ncalls,        [SORT_CCALLS] = sums[id].primitive_calls,
            [SORT_OVERHEAD] = sums[id].overhead_ns,
        };
        for (int measure = 0; measure < RANK_MEASURES; measure++) {
            struct spread *spread = &table->spreads[id][measure];
            uint64_t figure = figures[measure];
            if (is_first || figure < spread->min) spread->min = figure;
            if (is_first || figure > spread->max) {
                spread->max = figure;
                spread->largest = process;
            }
            spread->sum += figure;
        }
        sums[id] = (struct edge){0};
    }
}

static void add_ranks(struct rank_table *table, const struct profile *profile) {
    g_autoptr(GPtrArray) threads = threads_by_rank(profile);
    g_autofree struct edge *sums = g_new0(struct edge, profile->functions->len);
    for (guint next = 0; next < threads->len;) {
        const struct process *first = process_of(profile, threads->pdata[next]);
        for (;
             next < threads->len && process_of(profile, threads->pdata[next])->rank == first->rank;
             next++) {
            const GArray *edges = ((const struct thread *)threads->pdata[next])->edges;
            for (guint i = 0; i < edges->len; i++) {
                const struct edge *edge = &g_array_index(edges, struct edge, i);
                edge_add(&sums[edge->callee], edge);
            }
        }
        add_rank(table, first, sums, profile->functions->len);
    }
}

static void keep_maxima(struct rank_table *table) {
    GArray *rows = table->maxima->rows;
    guint kept = 0;
    for (guint i = 0; i < rows->len; i++) {
        uint32_t function = table_row(table->maxima, i)->function;
        const struct spread *spreads = table->spreads[function];
        if (!spreads[SORT_NCALLS].max && !spreads[SORT_CUMTIME].max) continue;
        g_array_index(rows, struct row, kept++) = (struct row){
            .function = function,
            .ncalls = spreads[SORT_NCALLS].max,
            .ccalls = spreads[SORT_CCALLS].max,
            .tottime_ns = spreads[SORT_TOTTIME].max,
            .cumtime_ns = spreads[SORT_CUMTIME].max,
            .overhead_ns = spreads[SORT_OVERHEAD].max,
        };
    }
    g_array_set_size(rows, kept);
}

struct rank_table *rank_table_new(const struct profile *profile, const struct view *view,
                                  GError **error) {
    g_autoptr(RankTable) table = g_new0(struct rank_table, 1);
    table->measure = (int)view->sort < RANK_MEASURES ? view->sort : SORT_CUMTIME;
    table->spreads = g_malloc0_n(profile->functions->len, sizeof *table->spreads);
    add_ranks(table, profile);
    if (table->rank_count == 0) {
        fail(error,
             "no process in this profile has a rank, as none ran under mpirun or srun; try --by "
             "process");
        return NULL;
    }
    for (guint i = 0; i < profile->processes->len; i++) {
        table->unranked_processes += profile_process(profile, i)->rank == NO_RANK;
    }
    table->maxima = view_table(view, profile, 0);
    keep_maxima(table);
    table_sort(table->maxima, view->sort);
    return g_steal_pointer(&table);
}

void rank_table_free(struct rank_table *table) {
    table_free(table->maxima);
    g_free(table->spreads);
    g_free(table);
}
