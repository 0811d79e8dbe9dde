// Ranks rows by their mean times.
#include "report/bench/ranking.h"

#include "report/bench/sweep.h"

// The rows `first`, `first + step`, ... before `end`.
struct field {
    guint first, step, end;
};

static bool is_ahead(const struct result_row *row, const struct result_row *other,
                     const char *label) {
    return !other ||
           result_row_statistics(row, label)->mean_s < result_row_statistics(other, label)->mean_s;
}

static void add_ranking(GArray *rankings, const struct bench_report *report, struct field field,
                        struct ranking ranking) {
    const char *label = ranking.label;
    for (guint i = field.first; i < field.end; i += field.step) {
        const struct result_row *row = results_row(report->results, i);
        if (result_row_statistics(row, label)->count == 0) continue;
        if (is_ahead(row, ranking.best, label)) {
            ranking.runner_up = ranking.best;
            ranking.best = row;
        } else if (is_ahead(row, ranking.runner_up, label)) {
            ranking.runner_up = row;
        }
    }
    if (!ranking.best) return;
    struct thresholds noise = {.sigma = report->thresholds.sigma};
    ranking.lead = result_row_judge(ranking.best, ranking.runner_up, label, noise);
    for (guint i = field.first; ranking.best && i < field.end; i += field.step) {
        const struct result_row *row = results_row(report->results, i);
        if (result_row_judge(ranking.best, row, label, noise) != VERDICT_OVERHEAD) continue;
        ranking.best = ranking.runner_up = NULL;
        ranking.lead = VERDICT_OVERHEAD;
    }
    g_array_append_val(rankings, ranking);
}

static void rank_column(GArray *rankings, const struct bench_report *report, struct field all,
                        const char *label) {
    const struct results *results = report->results;
    const GArray *sweep = report->sweep;
    struct ranking ranking = {
        .label = label, .workload = sweep->len ? results_row(results, all.first)->workload : NULL};
    guint width = sweep_pivot_width(sweep);
    bool has_choices = width > 1 && width < all.end - all.first;
    for (guint i = 0; has_choices && i < width; i++) {
        ranking.among = results_row(results, all.first + i)->setting[1];
        add_ranking(rankings, report, (struct field){all.first + i, width, all.end}, ranking);
    }
    ranking.among = NULL;
    add_ranking(rankings, report, all, ranking);
}

GArray *rankings_new(const struct bench_report *report) {
    GArray *rankings = g_array_new(FALSE, FALSE, sizeof(struct ranking));
    const struct results *results = report->results;
    bool sweeps = report->sweep->len > 0;
    // Workloads that are each held against a reference are no rivals of one another.
    if (!sweeps && report->reference) return rankings;
    guint size = sweeps ? sweep_size(report->sweep) : results->rows->len;
    for (guint first = 0; size > 1 && first < results->rows->len; first += size) {
        for (guint i = 0; i < results->labels->len; i++) {
            rank_column(rankings, report, (struct field){first, 1, first + size},
                        results->labels->pdata[i]);
        }
    }
    return rankings;
}
