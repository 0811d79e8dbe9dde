// Scales times into a plot, and draws its axes and dots.
#include "report/bench/plot_frame.h"

#include <math.h>

#include "report/base/figures.h"
#include "report/base/terminal.h"
#include "report/base/units.h"

enum { GRID_LINES = 3, CHARACTER_WIDTH = 7, LONGEST_LABEL = 12 };

struct plot_frame plot_frame_empty(guint slots) {
    return (struct plot_frame){INFINITY, 0, slots};
}

bool plot_frame_is_empty(const struct plot_frame *frame) {
    return frame->least_s > frame->most_s;
}

void plot_frame_include(struct plot_frame *frame, double time_s) {
    frame->least_s = fmin(frame->least_s, fmax(time_s, 0));
    frame->most_s = fmax(frame->most_s, time_s);
}

void plot_frame_include_spread(struct plot_frame *frame, const struct statistics *statistics) {
    if (statistics->count == 0) return;
    plot_frame_include(frame, statistics->mean_s - statistics->deviation_s);
    plot_frame_include(frame, statistics->mean_s + statistics->deviation_s);
}

double plot_frame_x(const struct plot_frame *frame, guint slot) {
    return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (slot + 0.5) / frame->slots;
}

double plot_frame_y(const struct plot_frame *frame, double time_s) {
    double height = (fmax(time_s, 0) - frame->least_s) / (frame->most_s - frame->least_s);
    return PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * height;
}

static char *describe_time(double time_s) {
    return figure_time((uint64_t)llround(time_s * NS_PER_SECOND));
}

void plot_frame_open(struct plot_frame *frame, const struct page *page, const char *description) {
    // Labels have three digits, and must differ even when the times hardly do.
    double padding_s = fmax(0.05 * (frame->most_s - frame->least_s), 0.01 * frame->most_s + 1e-9);
    frame->least_s = fmax(frame->least_s - padding_s, 0);
    frame->most_s += padding_s;
    fputs("<svg viewBox=\"0 0 340 146\" role=\"img\" aria-label=\"", page->out);
    page_text(page, description);
    fputs("\">\n", page->out);
    for (int i = 0; i < GRID_LINES; i++) {
        double time_s = frame->least_s + (frame->most_s - frame->least_s) * i / (GRID_LINES - 1);
        double y = plot_frame_y(frame, time_s);
        g_autofree char *time = describe_time(time_s);
        fprintf(page->out,
                "<path class=\"grid\" d=\"M%d %.1fH%d\"/>"
                "<text class=\"time\" x=\"%d\" y=\"%.1f\">%s</text>\n",
                PLOT_LEFT, y, PLOT_RIGHT, PLOT_LEFT - 5, y + 4, time);
    }
}

static char *label_of(char *const *names, guint slot) {
    if (!names) return g_strdup_printf("%u", slot + 1);
    g_autofree char *clean = terminal_clean(names[slot]);
    return terminal_shorten(clean, LONGEST_LABEL);
}

void plot_frame_label(const struct plot_frame *frame, const struct page *page, char *const *names) {
    size_t widest = 0;
    for (guint slot = 0; slot < frame->slots; slot++) {
        g_autofree char *label = label_of(names, slot);
        widest = MAX(widest, terminal_text_width(label));
    }
    guint step = 1 + frame->slots * (widest + 1) * CHARACTER_WIDTH / (PLOT_RIGHT - PLOT_LEFT);
    for (guint slot = 0; slot < frame->slots; slot += step) {
        g_autofree char *label = label_of(names, slot);
        g_autofree char *place =
            g_strdup_printf(" x=\"%.1f\" y=\"%d\"", plot_frame_x(frame, slot), PLOT_BOTTOM + 16);
        page_element(page, "text", place, label);
    }
}

void plot_frame_dot(const struct plot_frame *frame, const struct page *page, const char *side,
                    guint slot, double time_s) {
    g_autofree char *time = describe_time(time_s);
    fprintf(page->out,
            "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"3\"><title>%s</title></circle>\n",
            side, plot_frame_x(frame, slot), plot_frame_y(frame, time_s), time);
}

void plot_frame_legend(const struct page *page) {
    if (!page->report->reference) return;
    fprintf(page->out,
            "<p class=\"legend\"><span class=\"now\">●</span> this build "
            "<span class=\"before\">%s</span> %s</p>\n",
            page->report->from_baseline ? "▬" : "○",
            page->report->from_baseline ? "baseline (mean ± σ)" : "reference");
}
