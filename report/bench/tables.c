// Fills the tables of times and of differences.
#include "report/bench/tables.h"

#include <math.h>
#include <string.h>

#include "report/bench/sweep.h"

enum line_kind { LINE_MEASURED, LINE_REFERENCE, LINE_DIFFERENCE };

// Which cells a table's lines hold: every column of one row, or with `pivot_label`, that column of
// `width` rows in a run.
struct layout {
    const struct bench_report *report;
    const char *pivot_label;
    guint width;
};

struct unit {
    const char *name;
    double seconds;
    int decimals;
};

// For three digits of `time_s`.
static struct unit unit_for(double time_s) {
    static const struct unit units[] = {
        {"s", 1, 0}, {"ms", 1e-3, 0}, {"us", 1e-6, 0}, {"ns", 1e-9, 0}};
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(units) && time_s < units[i].seconds / 10) i++;
    struct unit unit = units[i];
    for (int limit = 100; limit >= 1; limit /= 10) unit.decimals += time_s < limit * unit.seconds;
    return unit;
}

char *tables_time(const struct statistics *statistics) {
    struct unit unit = unit_for(statistics->mean_s);
    double mean = statistics->mean_s / unit.seconds;
    if (statistics->count < 2) return g_strdup_printf("%.*f %s", unit.decimals, mean, unit.name);
    return g_strdup_printf("%.*f ± %.*f %s", unit.decimals, mean, unit.decimals,
                           statistics->deviation_s / unit.seconds, unit.name);
}

static char *describe_time(const struct result_row *row, const char *label) {
    if (row && row->failure) return g_strdup(verdict_words(VERDICT_FAILED));
    const struct statistics *statistics = result_row_statistics(row, label);
    if (!row || statistics->count == 0) return g_strdup(verdict_words(VERDICT_DID_NOT_RUN));
    g_autofree char *time = tables_time(statistics);
    GString *text = g_string_new(time);
    if (statistics->count < row->runs) {
        g_string_append_printf(text, " (%u of %u runs)", statistics->count, row->runs);
    }
    if (statistics_overhead_dominates(statistics)) g_string_append(text, " (overhead)");
    return g_string_free(text, FALSE);
}

char *tables_change(double fraction) {
    if (fraction >= 99) return g_strdup_printf("x%.3g", 1 + fraction);
    return g_strdup_printf("%+.1f%%", 100 * fraction);
}

char *tables_interval(const struct finding *finding) {
    g_autofree char *low = tables_change(finding->low);
    g_autofree char *high = tables_change(finding->high);
    return g_strconcat(low, " to ", high, NULL);
}

char *tables_difference(const struct bench_report *report, const struct result_row *row,
                        const char *label) {
    struct finding finding = bench_report_finding(report, row, label);
    enum verdict verdict = finding.verdict;
    const char *words = verdict_words(verdict);
    if (finding.has_interval) {
        g_autofree char *change = tables_change(finding.change);
        g_autofree char *interval = tables_interval(&finding);
        return g_strdup_printf("%s (%s) %s", change, interval, words);
    }
    const struct statistics *measured = result_row_statistics(row, label);
    const struct statistics *reference =
        result_row_statistics(bench_report_reference(report, row), label);
    if (verdict == VERDICT_DID_NOT_RUN && reference->count > 0) return g_strdup("no longer runs");
    // A figure that is the profiler's own would be read as the program's.
    if (measured->count == 0 || reference->count == 0 || verdict == VERDICT_OVERHEAD) {
        return g_strdup(words);
    }
    double change_s = measured->mean_s - reference->mean_s;
    struct unit unit = unit_for(fmax(measured->mean_s, reference->mean_s));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%+.*f %s", unit.decimals, change_s / unit.seconds, unit.name);
    if (reference->mean_s > 0) {
        g_string_append_printf(text, " (%+.1f%%)", 100 * change_s / reference->mean_s);
    }
    g_string_append_printf(text, " %s", words);
    return g_string_free(text, FALSE);
}

static void add_cell(struct titled_grid *table, const struct bench_report *report,
                     enum line_kind kind, const struct result_row *row, const char *label) {
    struct grid *grid = table->grid;
    g_ptr_array_add(table->measured,
                    kind == LINE_MEASURED ? (void *)result_row_statistics(row, label) : NULL);
    if (kind == LINE_REFERENCE) {
        grid_take(grid, describe_time(bench_report_reference(report, row), label));
        return;
    }
    grid_take(grid, kind == LINE_MEASURED ? describe_time(row, label)
                                          : tables_difference(report, row, label));
    enum verdict verdict = bench_report_judge(report, row, label);
    if (verdict == VERDICT_SLOWER || verdict == VERDICT_FAILED) grid_set_tone(grid, GRID_BAD);
    if (verdict == VERDICT_FASTER) grid_set_tone(grid, GRID_GOOD);
}

static void add_line(struct titled_grid *table, const struct layout *layout, guint first,
                     enum line_kind kind) {
    const struct bench_report *report = layout->report;
    const struct results *results = report->results;
    const struct result_row *row = results_row(results, first);
    // A name ends with the last parameter, which a pivot table has in its titles.
    size_t length = strlen(row->name) - (layout->pivot_label ? strlen(row->setting[1]) + 1 : 0);
    const char *side = report->from_baseline ? " (baseline)" : " (reference)";
    g_ptr_array_add(table->measured, NULL);
    grid_take(table->grid, g_strdup_printf("%.*s%s", (int)length, row->name,
                                           kind == LINE_REFERENCE ? side : ""));
    for (guint i = 0; i < layout->width; i++) {
        if (layout->pivot_label) {
            add_cell(table, report, kind, results_row(results, first + i), layout->pivot_label);
        } else {
            add_cell(table, report, kind, row, results->labels->pdata[i]);
        }
    }
}

static void add_table(GArray *tables, const struct layout *layout, const char *title,
                      enum line_kind kind) {
    const struct results *results = layout->report->results;
    const char *pivot_label = layout->pivot_label;
    struct titled_grid table = {
        .title = g_strconcat(title, pivot_label ? ": " : NULL, pivot_label, NULL),
        .columns = g_new(struct grid_column, layout->width + 1),
        .measured = g_ptr_array_new(),
    };
    g_ptr_array_set_size(table.measured, (int)layout->width + 1);
    table.columns[0] =
        (struct grid_column){layout->report->sweep->len ? "setting" : "workload", GRID_NAME};
    for (guint i = 0; i < layout->width; i++) {
        table.columns[i + 1] = (struct grid_column){
            pivot_label ? results_row(results, i)->setting[1] : results->labels->pdata[i],
            GRID_FIGURE};
    }
    table.grid = grid_new(table.columns, layout->width + 1);
    for (guint first = 0; first < results->rows->len; first += pivot_label ? layout->width : 1) {
        add_line(&table, layout, first, kind);
        if (kind == LINE_MEASURED && layout->report->reference) {
            add_line(&table, layout, first, LINE_REFERENCE);
        }
    }
    g_array_append_val(tables, table);
}

static void add_tables(GArray *tables, const struct bench_report *report, const char *title,
                       enum line_kind kind) {
    const GPtrArray *labels = report->results->labels;
    guint width = sweep_pivot_width(report->sweep);
    if (width == 0) add_table(tables, &(struct layout){report, NULL, labels->len}, title, kind);
    for (guint i = 0; width > 0 && i < labels->len; i++) {
        add_table(tables, &(struct layout){report, labels->pdata[i], width}, title, kind);
    }
}

static char *title_of_times(const struct results *results) {
    uint32_t fewest = UINT32_MAX, most = 0;
    for (guint i = 0; i < results->rows->len; i++) {
        const struct result_row *row = results_row(results, i);
        if (row->failure) continue;
        fewest = MIN(fewest, row->runs);
        most = MAX(most, row->runs);
    }
    g_autofree char *within = g_strjoinv(" and ", results->within);
    GString *title = g_string_new("Times");
    if (*within) g_string_append_printf(title, " within %s", within);
    if (most == 1) g_string_append(title, " (1 run)");
    if (most > 1) {
        g_string_append(title, " (mean ± σ of ");
        if (fewest < most) g_string_append_printf(title, "%u to ", fewest);
        g_string_append_printf(title, "%u runs)", most);
    }
    return g_string_free(title, FALSE);
}

static void table_clear(void *element) {
    struct titled_grid *table = element;
    grid_free(table->grid);
    g_free(table->title);
    g_free(table->columns);
    g_ptr_array_unref(table->measured);
}

GArray *tables_new(const struct bench_report *report) {
    GArray *tables = g_array_new(FALSE, FALSE, sizeof(struct titled_grid));
    g_array_set_clear_func(tables, table_clear);
    g_autofree char *title = title_of_times(report->results);
    add_tables(tables, report, title, LINE_MEASURED);
    if (!report->reference) return tables;
    g_autoptr(GString) differences = g_string_new("Differences from the ");
    g_string_append(differences, report->from_baseline ? "baseline" : "reference");
    if (report->paired) {
        g_string_append_printf(differences, " (with %g%% confidence intervals)",
                               100 * PAIRED_CONFIDENCE);
    }
    add_tables(tables, report, differences->str, LINE_DIFFERENCE);
    return tables;
}
