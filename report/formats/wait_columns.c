// Chooses and fills the columns of work, blocked and preempted time.
#include "report/formats/wait_columns.h"

#include "report/base/figures.h"
#include "report/model/work.h"

enum { WIDTH_FOR_ALL_PARTS = 100 };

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
        grid_take(grid, figure_time(row_amount(row, chosen->at[i])));
    }
}
