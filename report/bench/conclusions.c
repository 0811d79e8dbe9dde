// Words the lines that follow a benchmark's tables.
#include "report/bench/conclusions.h"

#include "report/base/figures.h"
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

char *conclusions_ranking(const struct ranking *ranking) {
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

static void add_paired_notes(GPtrArray *lines, const struct bench_report *report) {
    const struct results *results = report->results;
    guint stalled = 0, runs = 0, unsettled = 0;
    for (guint i = 0; i < results->rows->len; i++) {
        for (guint column = 0; column < results->labels->len; column++) {
            struct finding finding = bench_report_finding(report, results_row(results, i),
                                                          results->labels->pdata[column]);
            stalled = MAX(stalled, finding.stalled_rounds);
            runs = MAX(runs, finding.runs_to_settle);
            unsettled += finding.verdict == VERDICT_INCONCLUSIVE && finding.runs_to_settle == 0;
        }
    }
    if (stalled > 0) {
        g_autofree char *rounds = figure_counted(stalled, "round", "rounds");
        g_ptr_array_add(lines, g_strdup_printf("The differences leave out stalled runs, at most %s "
                                               "in a cell. The means include them.",
                                               rounds));
    }
    if (runs == 0 && unsettled == 0) return;
    GString *line = g_string_new(NULL);
    g_string_printf(line, "A change of %g%% is not ruled out where a cell is inconclusive.",
                    100 * paired_change_that_matters(report->thresholds.min_change));
    if (runs > 0) {
        g_string_append_printf(line, " About %u runs would settle %s (--runs %u).", runs,
                               unsettled ? "some" : "it", runs);
    }
    if (unsettled > 0) {
        g_autofree char *cells = figure_counted(unsettled, "cell", "cells");
        g_string_append_printf(line, " %s would need over %d runs, or a larger --min-change.",
                               cells, MOST_RUNS_ADVISED);
    }
    g_ptr_array_add(lines, g_string_free(line, FALSE));
}

const char *conclusions_outcome(const struct bench_report *report) {
    if (bench_report_count(report, VERDICT_SLOWER) > 0) return "Regression";
    if (bench_report_count_failures(report) > 0) return "Failed";
    if (bench_report_gap(report)) return "No verdict";
    return bench_report_count(report, VERDICT_INCONCLUSIVE) > 0 ? "Inconclusive" : "No regression";
}

static char *describe_verdict(const struct bench_report *report) {
    guint slower = bench_report_count(report, VERDICT_SLOWER);
    guint faster = bench_report_count(report, VERDICT_FASTER);
    guint same =
        bench_report_count(report, VERDICT_UNCHANGED) + bench_report_count(report, VERDICT_SMALL);
    guint inconclusive = bench_report_count(report, VERDICT_INCONCLUSIVE);
    guint judged = slower + faster + same + inconclusive;
    guint cells = report->results->rows->len * report->results->labels->len;
    GString *line = g_string_new(conclusions_outcome(report));
    if (judged == 0)
        return g_string_free(g_string_append(line, ": no cell could be judged."), FALSE);
    g_string_append_printf(line, ": %u slower, %u faster, %u unchanged", slower, faster, same);
    if (inconclusive > 0) g_string_append_printf(line, ", %u inconclusive", inconclusive);
    if (judged < cells) g_string_append_printf(line, ", %u with no verdict", cells - judged);
    if (report->paired) {
        g_string_append_printf(line, " (%g%% confidence", 100 * PAIRED_CONFIDENCE);
    } else {
        g_string_append_printf(line, " (%gσ", report->thresholds.sigma);
    }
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
        g_ptr_array_add(lines, conclusions_ranking(&g_array_index(rankings, struct ranking, i)));
    }
    add_paired_notes(lines, report);
    if (report->reference) g_ptr_array_add(lines, describe_verdict(report));
    if (report->interrupted) {
        g_ptr_array_add(lines, g_strdup("Interrupted: these are the runs that had finished."));
    }
    return lines;
}
