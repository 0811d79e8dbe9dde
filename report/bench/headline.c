// Picks what a reader most needs to know of a benchmark, and words it.
#include "report/bench/headline.h"

#include <math.h>

#include "report/base/figures.h"
#include "report/bench/conclusions.h"
#include "report/bench/tables.h"

char *headline_cell_name(const struct results *results, const struct result_row *row,
                         const char *label) {
    return results->rows->len > 1 ? g_strconcat(label, " in ", row->name, NULL) : g_strdup(label);
}

struct named_cell {
    const struct result_row *row;  // NULL if there is no such cell
    const char *label;
    struct finding finding;
};

// Of the cells with this verdict, the one that changed most.
static struct named_cell find_largest(const struct bench_report *report, enum verdict verdict) {
    const struct results *results = report->results;
    struct named_cell largest = {0};
    for (guint i = 0; i < results->rows->len; i++) {
        for (guint column = 0; column < results->labels->len; column++) {
            struct named_cell cell = {.row = results_row(results, i),
                                      .label = results->labels->pdata[column]};
            cell.finding = bench_report_finding(report, cell.row, cell.label);
            if (cell.finding.verdict != verdict) continue;
            if (!cell.finding.has_interval) {
                const struct result_row *reference = bench_report_reference(report, cell.row);
                cell.finding.change = result_row_statistics(cell.row, cell.label)->mean_s /
                                          result_row_statistics(reference, cell.label)->mean_s -
                                      1;
            }
            if (!largest.row || fabs(cell.finding.change) > fabs(largest.finding.change)) {
                largest = cell;
            }
        }
    }
    return largest;
}

// False if no cell has this verdict.
static bool add_change(GString *line, const struct bench_report *report, enum verdict verdict) {
    struct named_cell cell = find_largest(report, verdict);
    if (!cell.row) return false;
    g_autofree char *name = headline_cell_name(report->results, cell.row, cell.label);
    g_autofree char *interval = tables_interval(&cell.finding);
    if (verdict == VERDICT_INCONCLUSIVE) {
        g_string_append_printf(line, "the change in %s could be anything from %s", name, interval);
    } else {
        g_string_append_printf(line, "%s is ", name);
        // Against a reference of no time at all, there is no percentage.
        if (isfinite(cell.finding.change)) {
            g_string_append_printf(line, "%.1f%% ", 100 * fabs(cell.finding.change));
        }
        g_string_append(line, verdict_words(verdict));
        if (cell.finding.has_interval) g_string_append_printf(line, " (%s)", interval);
    }
    guint others = bench_report_count(report, verdict) - 1;
    if (others > 0) {
        g_autofree char *more = figure_counted(others, "more cell is", "more cells are");
        g_string_append_printf(line, ", and %s %s", more, verdict_words(verdict));
    }
    return true;
}

// `results` may be NULL.
static const struct result_row *first_failure(const struct results *results) {
    for (guint i = 0; results && i < results->rows->len; i++) {
        if (results_row(results, i)->failure) return results_row(results, i);
    }
    return NULL;
}

static void add_failure(GString *line, const struct bench_report *report) {
    const struct result_row *row = first_failure(report->results);
    const char *side = row ? "" : " (reference)";
    if (!row) row = first_failure(report->reference);
    g_assert(row);
    g_string_append_printf(line, "%s%s did not finish", row->name, side);
    guint others = bench_report_count_failures(report) - 1;
    if (others > 0) g_string_append_printf(line, ", nor did %u more", others);
}

// In the order of conclusions_outcome.
static void add_reason(GString *line, const struct bench_report *report) {
    if (add_change(line, report, VERDICT_SLOWER)) return;
    if (bench_report_count_failures(report) > 0) {
        add_failure(line, report);
    } else if (bench_report_gap(report)) {
        g_string_append(line, bench_report_gap(report));
    } else if (add_change(line, report, VERDICT_INCONCLUSIVE)) {
        if (bench_report_count(report, VERDICT_FASTER) > 0) g_string_append(line, "; ");
        add_change(line, report, VERDICT_FASTER);
    } else if (add_change(line, report, VERDICT_FASTER)) {
        return;
    } else if (report->paired) {
        g_string_append_printf(line, "no judged cell changed by %g%% or more",
                               100 * paired_change_that_matters(report->thresholds.min_change));
    } else {
        g_string_append(line, "every judged cell is within noise");
        if (report->thresholds.min_change > 0) g_string_append(line, " or below --min-change");
    }
}

static char *describe_times(const struct bench_report *report) {
    const struct results *results = report->results;
    g_autoptr(GArray) rankings = rankings_new(report);
    const struct ranking *last =
        rankings->len > 0 ? &g_array_index(rankings, struct ranking, rankings->len - 1) : NULL;
    if (last) return conclusions_ranking(last);
    const struct result_row *row = results_row(results, 0);
    const struct statistics *total = result_row_statistics(row, TOTAL_LABEL);
    if (total->count == 0) return g_strdup("No total was measured.");
    g_autofree char *name = headline_cell_name(results, row, "The total");
    g_autofree char *time = tables_time(total);
    return g_strdup_printf("%s is %s.", name, time);
}

char *headline_new(const struct bench_report *report) {
    if (!report->reference && bench_report_count_failures(report) == 0)
        return describe_times(report);
    GString *line = g_string_new(conclusions_outcome(report));
    add_reason(g_string_append(line, ": "), report);
    return g_string_free(g_string_append_c(line, '.'), FALSE);
}
