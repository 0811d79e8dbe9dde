// Writes each function's minimum, mean and maximum over the ranks.
#include "report/formats/by_rank.h"

#include <inttypes.h>

#include "report/base/figures.h"
#include "report/base/grid.h"
#include "report/formats/summary.h"

static const struct {
    const char *title;
    bool is_time;
} measures[RANK_MEASURES] = {
    [SORT_CUMTIME] = {"Total time", true}, [SORT_TOTTIME] = {"Self time", true},
    [SORT_NCALLS] = {"Calls", false},      [SORT_CCALLS] = {"Non-recursive calls", false},
    [SORT_OVERHEAD] = {"Overhead", true},
};

static uint64_t mean_ns(const struct rank_table *table, const struct spread *spread) {
    return (spread->sum + table->rank_count / 2) / table->rank_count;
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
    if (measures[table->measure].is_time) {
        grid_take(grid, figure_time(spread->min));
        grid_take(grid, figure_time(mean_ns(table, spread)));
        grid_take(grid, figure_time(spread->max));
    } else {
        grid_take(grid, g_strdup_printf("%" PRIu64, spread->min));
        grid_take(grid, describe_ratio((double)spread->sum, table->rank_count));
        grid_take(grid, g_strdup_printf("%" PRIu64, spread->max));
    }
    grid_take(grid, describe_ratio((double)spread->max * table->rank_count, (double)spread->sum));
}

void by_rank_print_rows(const struct terminal *terminal, const struct rank_table *table,
                        guint count) {
    const struct grid_column columns[] = {
        {"    min", GRID_FIGURE},
        {"mean", GRID_FIGURE},
        {"max", GRID_FIGURE},
        {"max/mean", GRID_FIGURE},
        {measures[table->measure].is_time ? "slowest" : "busiest", GRID_FIGURE},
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
        grid_take(grid, g_strdup_printf("rank %d", spread->largest->rank));
        grid_add(grid, function->func);
        grid_add(grid, spread->largest->host);
        grid_take(grid, summary_source(function));
    }
    grid_print(grid, terminal);
}

static void write_times(struct csv_writer *csv, const struct rank_table *table,
                        const struct spread *spread) {
    csv_seconds(csv, spread->min);
    csv_seconds(csv, mean_ns(table, spread));
    csv_seconds(csv, spread->max);
}

void by_rank_write_csv(struct csv_writer *csv, const struct rank_table *table, guint count,
                       bool non_ascii) {
    csv_header(csv,
               "func,ncalls_min,ncalls_mean,ncalls_max,tottime_min,tottime_mean,tottime_max,"
               "cumtime_min,cumtime_mean,cumtime_max,slowest_rank,slowest_host,ranks,file,line,"
               "module,id,signature",
               non_ascii);
    for (guint i = 0; i < count; i++) {
        uint32_t id = table_row(table->maxima, i)->function;
        const struct function *function = profile_function(table->maxima->profile, id);
        const struct spread *spreads = table->spreads[id];
        csv_text(csv, function->func);
        csv_integer(csv, spreads[SORT_NCALLS].min);
        csv_ratio(csv, spreads[SORT_NCALLS].sum, table->rank_count);
        csv_integer(csv, spreads[SORT_NCALLS].max);
        write_times(csv, table, &spreads[SORT_TOTTIME]);
        write_times(csv, table, &spreads[SORT_CUMTIME]);
        csv_integer(csv, (uint32_t)spreads[table->measure].largest->rank);
        csv_text(csv, spreads[table->measure].largest->host);
        csv_integer(csv, table->rank_count);
        csv_text(csv, function->file);
        csv_integer(csv, function->line);
        csv_text(csv, function->module);
        csv_integer(csv, id);
        csv_text(csv, function->signature);
        csv_end_row(csv);
    }
}
