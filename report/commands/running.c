// Waits out a window on a running program.
#include "report/commands/running.h"

#include <signal.h>
#include <unistd.h>

#include "report/base/figures.h"
#include "report/commands/environment.h"
#include "report/commands/message.h"
#include "report/live/loaded_funcs.h"
#include "report/live/observation.h"
#include "report/model/untimed.h"
#include "report/record/record_file.h"
#include "report/sampling/inquiry.h"

// The end of a process that is killed is known to within this.
enum { UPDATE_INTERVAL_NS = 10 * 1000 * 1000 };

// Under --fast the launcher is asked, as it alone has the times. Otherwise the records are read.
struct source {
    struct inquiry *inquiry;
    struct observation *observation;
};

static bool open_window(struct source source, uint64_t *start_ns, GError **error) {
    if (source.observation) return observation_open_window(source.observation, start_ns, error);
    bool opened = inquiry_await_window(source.inquiry, error);
    *start_ns = record_moment_now().ns;
    return opened;
}

static bool goes_on(struct source source) {
    return source.inquiry ? inquiry_is_open(source.inquiry)
                          : observation_update(source.observation);
}

static void wait_until(struct source source, uint64_t end_ns, const sigset_t *stop) {
    for (uint64_t now; goes_on(source) && (now = record_moment_now().ns) < end_ns;) {
        struct timespec pause = {.tv_nsec = (long)MIN(end_ns - now, UPDATE_INTERVAL_NS)};
        if (sigtimedwait(stop, NULL, &pause) > 0) {
            message("interrupted, so the window ends here");
            return;
        }
    }
}

static bool watch(struct source source, uint64_t window_ns, GError **error) {
    sigset_t stop, before;
    sigemptyset(&stop);
    sigaddset(&stop, SIGINT);
    sigprocmask(SIG_BLOCK, &stop, &before);
    uint64_t start_ns = 0;
    bool opened = open_window(source, &start_ns, error);
    if (opened) {
        g_autofree char *time = figure_time(window_ns);
        message("watching for %s%s", time, isatty(STDERR_FILENO) ? "; Ctrl-C stops early" : "");
        wait_until(source, start_ns + window_ns, &stop);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return opened;
}

static bool check_each(int32_t pid, const char *const *funcs, const struct profile *so_far,
                       struct symbolizer *symbolizer, GError **error) {
    for (; funcs && *funcs; funcs++) {
        struct view view = {.callers_of = (const char *[]){*funcs, NULL}};
        if (!view_check_funcs(&view, so_far, NULL) &&
            !loaded_funcs_check(pid, *funcs, symbolizer, error)) {
            return false;
        }
    }
    return true;
}

bool running_check_funcs(int32_t pid, const struct view *view, GError **error) {
    if (!view_shows_edges(view) && !view->slowest_of) return true;
    g_autoptr(Profile) so_far = running_load(pid, 0, error);
    g_autoptr(Symbolizer) symbolizer = symbolizer_from_environment();
    return so_far && check_each(pid, view->callers_of, so_far, symbolizer, error) &&
           check_each(pid, view->callees_of, so_far, symbolizer, error) &&
           check_each(pid, view->slowest_of, so_far, symbolizer, error);
}

struct profile *running_load(int32_t pid, uint64_t window_ns, GError **error) {
    g_autoptr(Symbolizer) symbolizer = symbolizer_from_environment();
    g_autoptr(Inquiry) inquiry = inquiry_new(pid, window_ns != 0);
    g_autoptr(Observation) observation = inquiry ? NULL : observation_new(pid, symbolizer, error);
    if (!inquiry && !observation) return NULL;
    if (window_ns && !watch((struct source){inquiry, observation}, window_ns, error)) return NULL;
    if (inquiry) return inquiry_read(inquiry, error);
    struct profile *profile = observation_read(observation, error);
    if (profile) profile_blank_unsampled(profile);
    return profile;
}
