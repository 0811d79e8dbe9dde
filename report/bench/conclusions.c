// Words the lines that follow a benchmark's tables.
#include "report/bench/conclusions.h"

#include "report/bench/ranking.h"
#include "report/bench/tables.h"

static void add_failures(GPtrArray *lines, const struct results *results, const char *side) {
    for (guint i = 0; i < results->rows->len; i++) {
        const struct result_row *row = results_row(results, i);
        if (!row->failure) continue;
        g_ptr_array_add(lines, g_strdup_printf("FAIL %s%s: %s", row->name, side, row->failure));
    }
}

static void add_column_notes(GPtrArray *lines, const struct bench_report *report) {
    const struct results *results = report->results;
    bool overhead = bench_report_count(report, VERDICT_OVERHEAD) > 0;
    for (guint column = 0; column < results->labels->len; column++) {
        const char *label = results->labels->pdata[column];
        bool any_finished = false, any_ran = false;
        for (guint i = 0; i < results->rows->len; i++) {
            const struct result_row *row = results_row(results, i);
            const struct statistics *statistics = result_row_statistics(row, label);
            any_finished |= row->runs > 0 && !row->failure;
            any_ran |= statistics->count > 0;
            overhead |= statistics_overhead_dominates(statistics);
        }
        if (any_ran || !any_finished) continue;
        g_ptr_array_add(lines, g_str_equal(label, TOTAL_LABEL)
                                   ? g_strdup("The --within function never ran, or has no hooks.")
                                   : g_strdup_printf("%s never ran%s, or has no hooks.", label,
                                                     *results->within ? " there" : ""));
    }
    if (!overhead) return;
    g_ptr_array_add(lines, g_strdup("Overhead: the cost of timing many short calls dominates these "
                                    "cells. Watch their callers instead."));
}

static char *describe_ranking(const struct ranking *ranking) {
    bool is_total = g_str_equal(ranking->label, TOTAL_LABEL);
    GString *line = g_string_new("Best");
    if (is_total && !ranking->among) {
        g_string_append(line, " overall");
    } else {
        g_string_append_printf(line, " for %s", ranking->label);
    }
    if (ranking->workload && !g_str_equal(ranking->workload, UNNAMED_WORKLOAD)) {
        g_string_append_printf(line, " in %s", ranking->workload);
    }
    if (ranking->among) g_string_append_printf(line, " with %s", ranking->among);
    if (!ranking->best) {
        g_string_append(line, ": no verdict, as overhead could decide it.");
        return g_string_free(line, FALSE);
    }
    g_autofree char *time = tables_time(result_row_statistics(ranking->best, ranking->label));
    g_string_append_printf(line, ": %s (%s)", ranking->best->name, time);
    if (ranking->lead == VERDICT_UNCHANGED) {
        g_string_append_printf(line, "; the runner-up, %s, is within noise",
                               ranking->runner_up->name);
    }
    if (ranking->lead == VERDICT_ONE_RUN) g_string_append(line, "; one run cannot show the noise");
    return g_string_free(g_string_append_c(line, '.'), FALSE);
}

static char *describe_verdict(const struct bench_report *report) {
    guint slower = bench_report_count(report, VERDICT_SLOWER);
    guint faster = bench_report_count(report, VERDICT_FASTER);
    guint same =
        bench_report_count(report, VERDICT_UNCHANGED) + bench_report_count(report, VERDICT_SMALL);
    guint judged = slower + faster + same;
    guint cells = report->results->rows->len * report->results->labels->len;
    if (judged == 0) return g_strdup("No verdict: no cell could be judged.");
    const char *otherwise = bench_report_gap(report) ? "No verdict: " : "No regression: ";
    GString *line = g_string_new(slower ? "Regression: " : otherwise);
    g_string_append_printf(line, "%u slower, %u faster, %u unchanged", slower, faster, same);
    if (judged < cells) g_string_append_printf(line, ", %u with no verdict", cells - judged);
    g_string_append_printf(line, " (%gσ", report->thresholds.sigma);
    if (report->thresholds.min_change > 0) {
        g_string_append_printf(line, " and at least %g%%", 100 * report->thresholds.min_change);
    }
    return g_string_free(g_string_append(line, ")."), FALSE);
}

GPtrArray *conclusions_new(const struct bench_report *report) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    add_failures(lines, report->results, "");
    if (report->reference && !report->from_baseline) {
        add_failures(lines, report->reference, " (reference)");
    }
    add_column_notes(lines, report);
    g_autoptr(GArray) rankings = rankings_new(report);
    for (guint i = 0; i < rankings->len; i++) {
        g_ptr_array_add(lines, describe_ranking(&g_array_index(rankings, struct ranking, i)));
    }
    if (report->reference) g_ptr_array_add(lines, describe_verdict(report));
    if (report->interrupted) {
        g_ptr_array_add(lines, g_strdup("Interrupted: these are the runs that had finished."));
    }
    return lines;
}
