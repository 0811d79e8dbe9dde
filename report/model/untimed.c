// Turns the times of edges into NOT_MEASURED, or from that into 0.
#include "report/model/untimed.h"

#include "report/model/clocks.h"

static uint64_t blank(G_GNUC_UNUSED uint64_t time_ns) {
    return NOT_MEASURED;
}

static void change_edges(GArray *edges, uint64_t (*change)(uint64_t time_ns)) {
    for (guint i = 0; i < edges->len; i++) {
        struct edge *edge = &g_array_index(edges, struct edge, i);
#define CHANGE(id, member, ...) \
    if (measures[MEASURE_##id].is_time) edge->member = change(edge->member);
        EACH_MEASURE(CHANGE)
        edge->primitive_ns = change(edge->primitive_ns);
    }
}

void profile_blank_times(struct profile *profile) {
    uint32_t last = profile->processes->len - 1;
    for (guint i = profile->threads->len; i-- > 0 && profile_thread(profile, i)->process == last;) {
        change_edges(profile_thread(profile, i)->edges, blank);
    }
    for (guint i = profile->sections->len;
         i-- > 0 && profile_section(profile, i)->process == last;) {
        change_edges(profile_section(profile, i)->edges, blank);
    }
}

void profile_zero_path_times(struct profile *profile) {
    uint32_t last = profile->processes->len - 1;
    for (guint i = profile->threads->len; i-- > 0 && profile_thread(profile, i)->process == last;) {
        GArray *paths = profile_thread(profile, i)->paths;
        for (guint j = 0; j < paths->len; j++) g_array_index(paths, struct path, j).tottime_ns = 0;
    }
}

static void change_all(struct profile *profile, uint64_t (*change)(uint64_t time_ns)) {
    for (guint i = 0; i < profile->threads->len; i++) {
        change_edges(profile_thread(profile, i)->edges, change);
    }
    for (guint i = 0; i < profile->sections->len; i++) {
        change_edges(profile_section(profile, i)->edges, change);
    }
}

void profile_blank_unsampled(struct profile *profile) {
    if (!clock_named(profile->run.clock)->hooks_only_count) return;
    change_all(profile, blank);
    profile_warn(profile, WARNING_MISSED_SAMPLES,
                 "The times are empty, as only the `callprof run --fast` that started the program "
                 "had its samples, and that has ended or is out of reach.");
}

void profile_zero_unmeasured_times(struct profile *profile) {
    change_all(profile, amount_or_zero);
}
