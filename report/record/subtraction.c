// Subtracts one capture from another.
//
// This is done in ticks. Their rate is measured anew at each reading, and a difference of one part
// in a million would give a function that ran for an hour yesterday 4 ms in today's window.
// A record's lists only grow, so an item has the same index in both captures.
#include "report/record/subtraction.h"

#include "report/record/snapshot.h"

// The earlier figure can be the larger: under the CPU clock, a killed thread's open calls are known
// only up to its last hook.
static void reduce(uint64_t *figure, uint64_t earlier) {
    *figure -= MIN(*figure, earlier);
}

static void subtract_edges(GArray *edges, const GArray *earlier) {
    for (guint i = 0; i < MIN(edges->len, earlier->len); i++) {
        struct record_tally *tallies = g_array_index(edges, struct record_thread_edge, i).tallies;
        const struct record_tally *before =
            g_array_index(earlier, struct record_thread_edge, i).tallies;
        for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
            reduce(&tallies[kind].calls, before[kind].calls);
            reduce(&tallies[kind].total_ticks, before[kind].total_ticks);
            reduce(&tallies[kind].child_ticks, before[kind].child_ticks);
        }
    }
}

static void subtract_path_tally(struct record_path_tally *tally, struct record_path_tally earlier) {
    reduce(&tally->calls, earlier.calls);
    reduce(&tally->total_ticks, earlier.total_ticks);
}

static void subtract_paths(GArray *paths, const GArray *earlier) {
    for (guint i = 0; i < MIN(paths->len, earlier->len); i++) {
        struct record_path *path = &g_array_index(paths, struct record_path, i);
        const struct record_path *before = &g_array_index(earlier, struct record_path, i);
        subtract_path_tally(&path->own, before->own);
        subtract_path_tally(&path->beyond, before->beyond);
        subtract_path_tally(&path->deeper, before->deeper);
    }
}

static bool is_over(const struct snapshot *snapshot, const struct snapshot *earlier) {
    return earlier->thread.state == RECORD_THREAD_ENDED &&
           snapshot->thread.state == RECORD_THREAD_ENDED &&
           snapshot->thread.last_ticks == earlier->thread.last_ticks &&
           snapshot->thread.tid == earlier->thread.tid;
}

// Snapshots leave out unused tables, so these alone are matched by address.
static void subtract_threads(GArray *snapshots, const GArray *earlier) {
    g_autoptr(GHashTable) by_address = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < earlier->len; i++) {
        struct snapshot *before = &g_array_index(earlier, struct snapshot, i);
        g_hash_table_insert(by_address, &before->address, before);
    }
    for (guint i = snapshots->len; i-- > 0;) {
        struct snapshot *snapshot = &g_array_index(snapshots, struct snapshot, i);
        const struct snapshot *before = g_hash_table_lookup(by_address, &snapshot->address);
        if (!before) continue;
        subtract_edges(snapshot->edges, before->edges);
        subtract_paths(snapshot->paths, before->paths);
        reduce(&snapshot->thread.repairs, before->thread.repairs);
        if (is_over(snapshot, before)) g_array_remove_index(snapshots, i);
    }
}

static void drop_earlier_sections(GArray *sections, const GArray *earlier) {
    struct record_section *entries = (struct record_section *)sections->data;
    guint kept = 0;
    for (guint i = 0; i < sections->len; i++) {
        if (i >= earlier->len ||
            g_array_index(earlier, struct record_section, i).state == RECORD_SECTION_OPEN) {
            entries[kept++] = entries[i];
        }
    }
    g_array_set_size(sections, kept);
}

static void subtract_timers(GArray *tallies, const GArray *earlier) {
    for (guint i = 0; i < MIN(tallies->len, earlier->len); i++) {
        struct record_timer_tally *tally = &g_array_index(tallies, struct record_timer_tally, i);
        const struct record_timer_tally *before =
            &g_array_index(earlier, struct record_timer_tally, i);
        reduce(&tally->count, before->count);
        reduce(&tally->total_ticks, before->total_ticks);
        reduce(&tally->recorded_ns, before->recorded_ns);
        tally->left_open -= MIN(tally->left_open, before->left_open);
    }
}

void capture_subtract(struct capture *capture, const struct capture *earlier) {
    capture->timeline.start_ns = earlier->timeline.end.ns;
    subtract_threads(capture->snapshots, earlier->snapshots);
    drop_earlier_sections(capture->sections, earlier->sections);
    subtract_timers(capture->timer_tallies, earlier->timer_tallies);
    reduce(&capture->samples, earlier->samples);
    reduce(&capture->dropped_samples, earlier->dropped_samples);
    reduce(&capture->lost_calls, earlier->lost_calls);
}
