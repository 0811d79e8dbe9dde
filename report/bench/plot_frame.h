// The SVG frame of a plot: time runs upward, and evenly spaced slots run to the right.
#ifndef CALLPROF_BENCH_PLOT_FRAME_H
#define CALLPROF_BENCH_PLOT_FRAME_H

#include "report/bench/page.h"

enum { PLOT_LEFT = 58, PLOT_RIGHT = 336, PLOT_TOP = 10, PLOT_BOTTOM = 126 };

struct plot_frame {
    double least_s, most_s;
    guint slots;
};

// One that holds no time yet.
struct plot_frame plot_frame_empty(guint slots);
bool plot_frame_is_empty(const struct plot_frame *frame);
void plot_frame_include(struct plot_frame *frame, double time_s);
// Includes the mean and a deviation either way, if there is a mean.
void plot_frame_include_spread(struct plot_frame *frame, const struct statistics *statistics);

// Opens the SVG element, and draws the axis of time. The caller closes it.
void plot_frame_open(struct plot_frame *frame, const struct page *page, const char *description);

double plot_frame_x(const struct plot_frame *frame, guint slot);
double plot_frame_y(const struct plot_frame *frame, double time_s);

// Labels the slots, or some of them where they are too close. Without `names`, they are numbered.
void plot_frame_label(const struct plot_frame *frame, const struct page *page, char *const *names);

// A dot, with its time as a tooltip. `side` is its class.
void plot_frame_dot(const struct plot_frame *frame, const struct page *page, const char *side,
                    guint slot, double time_s);

// Says which colour is which side, if there are two.
void plot_frame_legend(const struct page *page);

#endif
