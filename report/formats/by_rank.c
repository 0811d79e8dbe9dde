// Writes each function's minimum, mean and maximum over the ranks.
#include "report/formats/by_rank.h"

#include <inttypes.h>

#include "report/base/figures.h"
#include "report/base/grid.h"
#include "report/formats/csv_measures.h"
#include "report/formats/summary.h"
#include "report/model/work.h"

static uint64_t mean_ns(const struct spread *spread) {
    return (spread->sum + spread->ranks / 2) / spread->ranks;
}

// To two decimal places. The command never leaves the C locale for numbers.
static char *describe_ratio(double part, double whole) {
    return whole > 0 ? g_strdup_printf("%.2f", part / whole) : g_strdup("");
}

void by_rank_print_heading(const struct terminal *terminal, const struct rank_table *table) {
    g_autofree char *ranks = figure_counted(table->rank_count, "rank", "ranks");
    fputc('\n', terminal->out);
    terminal_print(terminal, "%s over %s; --sort chooses the figure.",
                   measures[table->measure].title, ranks);
    if (table->unranked_processes == 0) return;
    g_autofree char *others = figure_counted(table->unranked_processes, "process", "processes");
    terminal_print(terminal, "This leaves out %s with no rank.", others);
}

static void add_figures(struct grid *grid, const struct rank_table *table,
                        const struct spread *spread) {
    if (!is_measured(spread->max)) {
        for (int column = 0; column < 5; column++) grid_add(grid, "");
        return;
    }
    if (measures[table->measure].is_time) {
        grid_take(grid, figure_time(spread->min));
        grid_take(grid, figure_time(mean_ns(spread)));
        grid_take(grid, figure_time(spread->max));
    } else {
        grid_take(grid, g_strdup_printf("%" PRIu64, spread->min));
        grid_take(grid, describe_ratio((double)spread->sum, table->rank_count));
        grid_take(grid, g_strdup_printf("%" PRIu64, spread->max));
    }
    grid_take(grid, describe_ratio((double)spread->max * spread->ranks, (double)spread->sum));
    grid_take(grid, g_strdup_printf("rank %d", spread->largest->rank));
}

// A rank that has less to do waits for the others, so the ranks' times can agree while their work
// does not.
static bool shows_work(const struct rank_table *table, guint count) {
    if (!measures[table->measure].is_time || table->measure == MEASURE_WORKTIME) return false;
    if (measure_is_length(table->measure)) return false;
    uint64_t work_ns = 0, self_ns = 0;
    for (guint i = 0; i < count; i++) {
        const struct spread *spreads = table->spreads[table_row(table->maxima, i)->function];
        work_ns = amount_add(work_ns, spreads[MEASURE_WORKTIME].sum);
        self_ns = amount_add(self_ns, spreads[MEASURE_TOTTIME].sum);
    }
    return self_time_has_waits(work_ns, self_ns);
}

void by_rank_print_rows(const struct terminal *terminal, const struct rank_table *table,
                        guint count) {
    bool with_work = shows_work(table, count);
    const struct grid_column columns[] = {
        {"    min", GRID_FIGURE},
        {"mean", GRID_FIGURE},
        {"max", GRID_FIGURE},
        {"max/mean", GRID_FIGURE},
        {measures[table->measure].is_time ? "slowest" : "busiest", GRID_FIGURE},
        {"max work", with_work ? GRID_FIGURE : GRID_DETAIL},  // an empty detail is left out
        {"function", GRID_NAME},
        {"host", GRID_DETAIL},
        {"source", GRID_DETAIL},
    };
    g_autoptr(Grid) grid = grid_new(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < count; i++) {
        uint32_t id = table_row(table->maxima, i)->function;
        const struct function *function = profile_function(table->maxima->profile, id);
        const struct spread *spread = &table->spreads[id][table->measure];
        add_figures(grid, table, spread);
        uint64_t work_ns = table->spreads[id][MEASURE_WORKTIME].max;
        grid_take(grid, with_work ? figure_time(work_ns) : g_strdup(""));
        grid_add(grid, function->func);
        grid_add(grid, is_measured(spread->max) ? spread->largest->host : "");
        grid_take(grid, summary_source(function));
    }
    grid_print(grid, terminal);
}

static void write_spreads(struct csv_writer *csv, const struct rank_table *table, uint32_t id,
                          const struct measure_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        enum measure measure = list->at[i];
        const struct spread *spread = &table->spreads[id][measure];
        csv_amount(csv, measure, spread->min);
        if (!is_measured(spread->sum)) {
            csv_empty(csv);
        } else if (measures[measure].is_time) {
            csv_seconds(csv, mean_ns(spread));
        } else {
            csv_ratio(csv, spread->sum, table->rank_count);
        }
        csv_amount(csv, measure, spread->max);
    }
}

static void write_slowest(struct csv_writer *csv, const struct spread *spread) {
    if (is_measured(spread->max)) {
        csv_integer(csv, (uint32_t)spread->largest->rank);
        csv_text(csv, spread->largest->host);
    } else {
        csv_empty(csv);
        csv_empty(csv);
    }
}

void by_rank_write_csv(struct csv_writer *csv, const struct rank_table *table, guint count,
                       bool non_ascii) {
    struct measure_list first = measures_in(IN_RANKS, MEASURES_FIRST);
    struct measure_list added = measures_in(IN_RANKS, MEASURES_ADDED);
    g_autofree char *columns = csv_columns_with(
        "func,ncalls_min,ncalls_mean,ncalls_max,tottime_min,tottime_mean,tottime_max,"
        "cumtime_min,cumtime_mean,cumtime_max,slowest_rank,slowest_host,ranks,file,line,"
        "module,id,signature",
        &added, "_min,_mean,_max");
    csv_header(csv, columns, non_ascii);
    for (guint i = 0; i < count; i++) {
        uint32_t id = table_row(table->maxima, i)->function;
        const struct function *function = profile_function(table->maxima->profile, id);
        csv_text(csv, function->func);
        write_spreads(csv, table, id, &first);
        write_slowest(csv, &table->spreads[id][table->measure]);
        csv_integer(csv, table->rank_count);
        csv_text(csv, function->file);
        csv_integer(csv, function->line);
        csv_text(csv, function->module);
        csv_integer(csv, id);
        csv_text(csv, function->signature);
        write_spreads(csv, table, id, &added);
        csv_end_row(csv);
    }
}
