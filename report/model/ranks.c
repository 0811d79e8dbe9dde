// Sums each rank's threads, and keeps the least, the most and the total of each function's figures.
#include "report/model/ranks.h"

#include "report/base/error.h"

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

// One function, while the ranks are gone through.
struct tally {
    struct edge sum;  // over the present rank
    bool is_listed;
};

static void add_figures(struct spread *spreads, const struct process *process, struct tally *tally,
                        const GArray *lengths) {
    struct row row = row_from_edges(&tally->sum);
    row_set_lengths(&row, lengths_array_find(lengths, row.function));
    for (enum measure measure = 0; measure < ROW_MEASURES; measure++) {
        if (measure_is_length(measure) && !row.lengths && process->has_lengths) continue;
        struct spread *spread = &spreads[measure];
        uint64_t figure = row_amount(&row, measure);
        if (spread->ranks++ == 0 || figure < spread->min) spread->min = figure;
        if (figure > spread->max) {
            spread->max = figure;
            spread->largest = process;
        }
        spread->sum = amount_add(spread->sum, figure);
    }
    *tally = (struct tally){0};
}

// Lists the functions that are new to the present rank in `ids`.
static void add_thread(struct tally *tallies, GArray *ids, const struct thread *thread) {
    for (guint i = 0; i < thread->edges->len; i++) {
        const struct edge *edge = &g_array_index(thread->edges, struct edge, i);
        struct tally *tally = &tallies[edge->callee];
        if (tally->is_listed) {
            edge_add(&tally->sum, edge);
        } else {
            g_array_append_vals(ids, &edge->callee, 1);
            tally->sum = *edge;
            tally->is_listed = true;
        }
    }
}

static void count_absences_as_zero(struct spread *spreads, uint32_t rank_count,
                                   const struct process *lowest) {
    for (enum measure measure = 0; measure < ROW_MEASURES; measure++) {
        struct spread *spread = &spreads[measure];
        if (measure_is_length(measure)) {
            if (spread->ranks == 0) spread->max = spread->sum = NOT_MEASURED;
        } else if (spread->ranks < rank_count) {
            spread->min = 0;
            spread->ranks = rank_count;
        }
        if (!is_measured(spread->max)) spread->min = NOT_MEASURED;
        if (spread->max == 0) spread->largest = lowest;
    }
}

// A process's threads need not stand together.
static void list_once(GArray *processes, uint32_t process) {
    for (guint i = processes->len; i-- > 0;) {
        if (g_array_index(processes, uint32_t, i) == process) return;
    }
    g_array_append_val(processes, process);
}

// A rank costs only the functions that it ran, or the work would be ranks times functions.
static void add_ranks(struct rank_table *table, const struct profile *profile) {
    g_autoptr(GPtrArray) threads = threads_by_rank(profile);
    g_autofree struct tally *tallies = g_new0(struct tally, profile->functions->len);
    for (guint next = 0; next < threads->len; table->rank_count++) {
        const struct process *first = process_of(profile, threads->pdata[next]);
        g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        g_autoptr(GArray) processes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        while (next < threads->len &&
               process_of(profile, threads->pdata[next])->rank == first->rank) {
            const struct thread *thread = threads->pdata[next++];
            add_thread(tallies, ids, thread);
            list_once(processes, thread->process);
        }
        g_autoptr(GArray) lengths = lengths_of_processes(profile, processes);
        for (guint i = 0; i < ids->len; i++) {
            uint32_t id = g_array_index(ids, uint32_t, i);
            add_figures(table->spreads[id], first, &tallies[id], lengths);
        }
    }
    for (guint id = 0; threads->len > 0 && id < profile->functions->len; id++) {
        count_absences_as_zero(table->spreads[id], table->rank_count,
                               process_of(profile, threads->pdata[0]));
    }
}

static void keep_maxima(struct rank_table *table) {
    GArray *rows = table->maxima->rows;
    guint kept = 0;
    for (guint i = 0; i < rows->len; i++) {
        uint32_t function = table_row(table->maxima, i)->function;
        const struct spread *spreads = table->spreads[function];
        if (!spreads[MEASURE_NCALLS].max && !spreads[MEASURE_CUMTIME].max) continue;
        struct row *row = &g_array_index(rows, struct row, kept++);
        *row = (struct row){.function = function};
        for (enum measure measure = 0; measure < ROW_MEASURES; measure++) {
            row_set_amount(row, measure, spreads[measure].max);
        }
    }
    g_array_set_size(rows, kept);
}

struct rank_table *rank_table_new(const struct profile *profile, const struct view *view,
                                  GError **error) {
    g_autoptr(RankTable) table = g_new0(struct rank_table, 1);
    table->measure =
        sort_column_is_measure(view->sort) ? (enum measure)view->sort : MEASURE_CUMTIME;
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
