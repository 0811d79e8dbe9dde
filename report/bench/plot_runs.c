// Plots every run of every cell, where stalls and drift can be seen.
#include "report/bench/headline.h"
#include "report/bench/plot_frame.h"
#include "report/bench/plots.h"
#include "report/bench/tables.h"

static void include_side(struct plot_frame *frame, const struct result_row *row,
                         const char *label) {
    const GArray *times_s = result_row_times(row, label);
    if (!times_s) return;
    if (times_s->len == 0) plot_frame_include_spread(frame, result_row_statistics(row, label));
    for (guint i = 0; i < times_s->len; i++)
        plot_frame_include(frame, g_array_index(times_s, double, i));
    frame->slots = MAX(frame->slots, times_s->len);
}

static void draw_side(const struct plot_frame *frame, const struct page *page, const char *side,
                      const struct result_row *row, const char *label) {
    const GArray *times_s = result_row_times(row, label);
    if (!times_s) return;
    const struct statistics *statistics = result_row_statistics(row, label);
    // A baseline keeps no runs.
    if (times_s->len == 0) {
        fprintf(page->out, "<path class=\"band %s\" d=\"M%d %.1fH%dV%.1fH%dZ\"/>\n", side,
                PLOT_LEFT, plot_frame_y(frame, statistics->mean_s - statistics->deviation_s),
                PLOT_RIGHT, plot_frame_y(frame, statistics->mean_s + statistics->deviation_s),
                PLOT_LEFT);
    }
    fprintf(page->out, "<path class=\"mean %s\" d=\"M%d %.1fH%d\"/>\n", side, PLOT_LEFT,
            plot_frame_y(frame, statistics->mean_s), PLOT_RIGHT);
    for (guint i = 0; i < times_s->len; i++) {
        plot_frame_dot(frame, page, side, i, g_array_index(times_s, double, i));
    }
}

static void write_cell(const struct page *page, const struct result_row *row, const char *label) {
    const struct bench_report *report = page->report;
    const struct statistics *statistics = result_row_statistics(row, label);
    if (statistics->count == 0) return;
    const struct result_row *reference = bench_report_reference(report, row);
    struct plot_frame frame = plot_frame_empty(1);
    include_side(&frame, row, label);
    include_side(&frame, reference, label);

    g_autofree char *name = headline_cell_name(report->results, row, label);
    g_autofree char *summary =
        report->reference ? tables_difference(report, row, label) : tables_time(statistics);
    fputs("<figure class=\"runs\"><figcaption>", page->out);
    page_element(page, "strong", "", name);
    page_mark_best(page, statistics);
    page_element(page, "small", "", summary);
    fputs("</figcaption>\n", page->out);
    plot_frame_open(&frame, page, name);
    plot_frame_label(&frame, page, NULL);
    draw_side(&frame, page, "before", reference, label);
    draw_side(&frame, page, "now", row, label);
    fputs("</svg></figure>\n", page->out);
}

static bool any_cell_ran(const struct results *results) {
    for (guint i = 0; i < results->rows->len; i++) {
        const struct result_row *row = results_row(results, i);
        if (!row->failure && g_hash_table_size(row->cells) > 0) return true;
    }
    return false;
}

void plots_write_runs(const struct page *page) {
    const struct results *results = page->report->results;
    if (!any_cell_ran(results)) return;
    fputs(
        "<h2>Every run</h2>\n<p class=\"legend\">Runs are in order from left to right. "
        "A dashed line is their mean.</p>\n",
        page->out);
    plot_frame_legend(page);
    fputs("<div class=\"plots\">\n", page->out);
    for (guint i = 0; i < results->rows->len; i++) {
        for (guint column = 0; column < results->labels->len; column++) {
            write_cell(page, results_row(results, i), results->labels->pdata[column]);
        }
    }
    fputs("</div>\n", page->out);
}
