// Chooses and fills the columns of work, blocked and preempted time, and of calls' lengths.
#include "report/formats/wait_columns.h"

#include "report/base/figures.h"
#include "report/model/work.h"

enum { WIDTH_FOR_ALL_PARTS = 100, WIDTH_FOR_LENGTHS = 80, WIDTH_OF_A_TIME = 10 };

struct measure_list wait_columns_choose(const struct terminal *terminal, const struct row *sum,
                                        enum sort_column order) {
    static const enum measure parts[] = {MEASURE_WORKTIME, MEASURE_BLOCKED, MEASURE_PREEMPTED};
    bool has_room = terminal->width == 0 || terminal->width >= WIDTH_FOR_ALL_PARTS;
    struct measure_list chosen = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        uint64_t part_ns = row_amount(sum, parts[i]);
        bool is_notable = parts[i] == MEASURE_WORKTIME
                              ? self_time_has_waits(part_ns, sum->tottime_ns)
                              : has_room && wait_is_notable(part_ns, sum->tottime_ns);
        if (is_notable || order == (enum sort_column)parts[i]) chosen.at[chosen.count++] = parts[i];
    }
    return chosen;
}

void length_columns_choose(struct measure_list *chosen, const struct terminal *terminal,
                           bool has_lengths, enum sort_column order) {
    bool has_room = terminal->width == 0 ||
                    terminal->width >= WIDTH_FOR_LENGTHS + chosen->count * WIDTH_OF_A_TIME;
    for (enum measure each = MEASURES; each < ROW_MEASURES; each++) {
        bool is_usual = each == MEASURE_P99 || each == MEASURE_MAX;
        if ((is_usual && has_lengths && has_room) || order == (enum sort_column)each) {
            chosen->at[chosen->count++] = each;
        }
    }
}

char *describe_row_time(const struct row *row, enum measure measure) {
    g_autofree char *time = figure_time(row_amount(row, measure));
    return g_strconcat(measure == MEASURE_MAX && row_max_is_bound(row) ? "<" : "", time, NULL);
}

struct row wait_columns_sum(const struct table *table) {
    return (struct row){.tottime_ns = table->timed_ns,
                        .worktime_ns = table_work_ns(table),
                        .blocked_ns = table->blocked_ns,
                        .preempted_ns = table->preempted_ns};
}

GArray *wait_columns_among(const struct grid_column *others, size_t count,
                           const struct measure_list *chosen) {
    GArray *columns = g_array_new(FALSE, FALSE, sizeof *others);
    g_array_append_vals(columns, others, count);
    size_t place = count - 1;
    while (others[place].kind != GRID_NAME) place--;
    for (size_t i = 0; i < chosen->count; i++) {
        struct grid_column column = {measures[chosen->at[i]].label, GRID_FIGURE};
        g_array_insert_val(columns, place + i, column);
    }
    return columns;
}

void wait_columns_add_cells(struct grid *grid, const struct measure_list *chosen,
                            const struct row *row) {
    for (size_t i = 0; i < chosen->count; i++) {
        grid_take(grid, describe_row_time(row, chosen->at[i]));
    }
}
