// Refuses counts and times whose sums would wrap around, or not fit SQLite's integers.
#include "report/model/limits.h"

#include "report/base/error.h"

// Wide enough that adding never wraps.
struct totals {
    unsigned __int128 calls, time_ns;
};

static void add_edges(struct totals *totals, const GArray *edges) {
    for (guint i = 0; i < edges->len; i++) {
        totals->calls += amount_or_zero(g_array_index(edges, struct edge, i).ncalls);
        totals->time_ns += amount_or_zero(g_array_index(edges, struct edge, i).tottime_ns);
    }
}

static void add_paths(struct totals *totals, const GArray *paths) {
    for (guint i = 0; i < paths->len; i++) {
        totals->calls += amount_or_zero(g_array_index(paths, struct path, i).ncalls);
        totals->time_ns += g_array_index(paths, struct path, i).tottime_ns;
    }
}

static bool check(struct totals totals, GError **error) {
    if (totals.calls > INT64_MAX) return fail(error, "the calls add up to over the limit of 2^63");
    return totals.time_ns <= INT64_MAX ||
           fail(error, "the self times add up to over the limit of 2^63 ns (292 years)");
}

bool limits_check_totals(const struct profile *profile, uint32_t first_thread, GError **error) {
    struct totals of_edges = {0}, of_paths = {0};
    for (uint32_t i = first_thread; i < profile->threads->len; i++) {
        add_edges(&of_edges, profile_thread(profile, i)->edges);
        add_paths(&of_paths, profile_thread(profile, i)->paths);
    }
    struct totals of_lines = {0};
    for (guint i = 0; first_thread == 0 && i < profile->lines->len; i++) {
        of_lines.time_ns += g_array_index(profile->lines, struct source_line, i).tottime_ns;
    }
    return check(of_edges, error) && check(of_paths, error) && check(of_lines, error);
}

bool limits_check_edges(const GArray *edges, GError **error) {
    struct totals totals = {0};
    add_edges(&totals, edges);
    return check(totals, error);
}
