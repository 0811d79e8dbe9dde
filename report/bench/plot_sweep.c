// Draws how a time depends on a sweep's parameters.
#include <math.h>

#include "report/base/figures.h"
#include "report/base/units.h"
#include "report/bench/plot_frame.h"
#include "report/bench/plots.h"
#include "report/bench/sweep.h"

// One column of one workload, over all settings.
struct series {
    const struct page *page;
    guint first_row, settings;
    const char *label;
    const struct parameter *last_parameter;  // which changes fastest
};

static const struct result_row *row_at(const struct series *series, guint setting) {
    return results_row(series->page->report->results, series->first_row + setting);
}

static const struct statistics *statistics_at(const struct series *series, guint setting,
                                              bool of_reference) {
    const struct result_row *row = row_at(series, setting);
    if (of_reference) row = bench_report_reference(series->page->report, row);
    return result_row_statistics(row, series->label);
}

// The line breaks at a setting that has no time.
static void draw_curve(const struct series *series, const struct plot_frame *frame,
                       bool of_reference) {
    FILE *out = series->page->out;
    const char *side = of_reference ? "before" : "now";
    for (guint i = 0; i < series->settings; i++) {
        const struct statistics *here = statistics_at(series, i, of_reference);
        if (here->count == 0) continue;
        double x = plot_frame_x(frame, i), y = plot_frame_y(frame, here->mean_s);
        fprintf(out, "<path class=\"%s\" d=\"M%.1f %.1fV%.1f", side, x,
                plot_frame_y(frame, here->mean_s - here->deviation_s),
                plot_frame_y(frame, here->mean_s + here->deviation_s));
        const struct statistics *next =
            i + 1 < series->settings ? statistics_at(series, i + 1, of_reference) : NULL;
        if (next && next->count > 0) {
            fprintf(out, "M%.1f %.1fL%.1f %.1f", x, y, plot_frame_x(frame, i + 1),
                    plot_frame_y(frame, next->mean_s));
        }
        fputs("\"/>\n", out);
        plot_frame_dot(frame, series->page, side, i, here->mean_s);
        if (page_is_best(series->page, here)) {
            fprintf(out, "<circle class=\"ring\" cx=\"%.1f\" cy=\"%.1f\" r=\"7\"/>\n", x, y);
        }
    }
}

static void write_curve(const struct series *series, const char *title) {
    struct plot_frame frame = plot_frame_empty(series->settings);
    plot_frame_include(&frame, 0);
    for (guint i = 0; i < series->settings; i++) {
        plot_frame_include_spread(&frame, statistics_at(series, i, false));
        plot_frame_include_spread(&frame, statistics_at(series, i, true));
    }
    plot_frame_open(&frame, series->page, title);
    plot_frame_label(&frame, series->page, series->last_parameter->values);
    draw_curve(series, &frame, true);
    draw_curve(series, &frame, false);
    fputs("</svg>", series->page->out);
}

static void write_heat(const struct series *series, guint setting, const struct plot_frame *means) {
    FILE *out = series->page->out;
    const struct statistics *statistics = statistics_at(series, setting, false);
    if (statistics->count == 0) {
        page_element(
            series->page, "td", "",
            verdict_words(row_at(series, setting)->failure ? VERDICT_FAILED : VERDICT_DID_NOT_RUN));
        return;
    }
    // Times that hardly differ must not look far apart.
    double range_s = fmax(means->most_s - means->least_s, 0.2 * means->most_s + 1e-9);
    g_autofree char *time = figure_time((uint64_t)llround(statistics->mean_s * NS_PER_SECOND));
    fprintf(out, "<td style=\"--heat:%.2f\">%s", (statistics->mean_s - means->least_s) / range_s,
            time);
    page_mark_best(series->page, statistics);
    fputs("</td>\n", out);
}

// The last parameter runs across, and all the others down.
static void write_heat_map(const struct series *series, const struct plot_frame *means) {
    const struct page *page = series->page;
    guint width = g_strv_length(series->last_parameter->values);
    fputs("<div class=\"scrolls\"><table class=\"heat\">\n<tr>", page->out);
    page_element(page, "th", "", series->last_parameter->name);
    for (guint i = 0; i < width; i++)
        page_element(page, "th", "", series->last_parameter->values[i]);
    for (guint first = 0; first < series->settings; first += width) {
        fputs("</tr>\n<tr><th>", page->out);
        for (char **pair = row_at(series, first)->setting; pair[1]; pair++) {
            page_element(page, "div", "", *pair);
        }
        fputs("</th>\n", page->out);
        for (guint i = 0; i < width; i++) write_heat(series, first + i, means);
    }
    fputs("</tr>\n</table></div>", page->out);
}

static void write_series(const struct series *series) {
    struct plot_frame means = plot_frame_empty(series->settings);
    for (guint i = 0; i < series->settings; i++) {
        const struct statistics *statistics = statistics_at(series, i, false);
        if (statistics->count > 0) plot_frame_include(&means, statistics->mean_s);
    }
    if (plot_frame_is_empty(&means)) return;
    const struct page *page = series->page;
    bool is_curve = page->report->sweep->len == 1;
    const char *workload = row_at(series, 0)->workload;
    g_autoptr(GString) title = g_string_new(series->label);
    if (!g_str_equal(workload, UNNAMED_WORKLOAD)) g_string_append_printf(title, " in %s", workload);
    if (is_curve) g_string_append_printf(title, ", by %s", series->last_parameter->name);
    fputs("<figure class=\"sweep\"><figcaption>", page->out);
    page_element(page, "strong", "", title->str);
    fputs("</figcaption>\n", page->out);
    if (is_curve) {
        write_curve(series, title->str);
    } else {
        write_heat_map(series, &means);
    }
    fputs("</figure>\n", page->out);
}

void plots_write_sweep(const struct page *page) {
    const struct results *results = page->report->results;
    const GArray *sweep = page->report->sweep;
    if (sweep->len == 0) return;
    fputs("<h2>Sweep</h2>\n", page->out);
    page_element(page, "p", " class=\"legend\"",
                 sweep->len == 1 ? "Each setting's mean ± σ. A ring marks the best."
                                 : "Each setting's mean. The stronger the colour, the slower.");
    if (sweep->len == 1) plot_frame_legend(page);
    fputs("<div class=\"plots\">\n", page->out);
    struct series series = {
        .page = page,
        .settings = sweep_size(sweep),
        .last_parameter = &g_array_index(sweep, struct parameter, sweep->len - 1)};
    for (; series.first_row < results->rows->len; series.first_row += series.settings) {
        for (guint column = 0; column < results->labels->len; column++) {
            series.label = results->labels->pdata[column];
            write_series(&series);
        }
    }
    fputs("</div>\n", page->out);
}
