// Subtracts one capture from another.
//
// This is done in ticks. Their rate is measured anew at each reading, and a difference of one part
// in a million would give a function that ran for an hour yesterday 4 ms in today's window.
// A record's lists only grow, so an item has the same index in both captures.
#include "report/record/subtraction.h"

#include "preload/shared/tally_sums.h"
#include "report/record/call_lengths.h"
#include "report/record/snapshot.h"

static void subtract_edges(GArray *edges, const GArray *earlier) {
    for (guint i = 0; i < MIN(edges->len, earlier->len); i++) {
        record_edge_subtract(&g_array_index(edges, struct record_thread_edge, i),
                             &g_array_index(earlier, struct record_thread_edge, i));
    }
}

static void subtract_path_tally(struct record_path_tally *tally, struct record_path_tally earlier) {
    record_reduce(&tally->calls, earlier.calls);
    record_reduce(&tally->total_ticks, earlier.total_ticks);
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
        record_reduce(&snapshot->thread.repairs, before->thread.repairs);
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
        record_reduce(&tally->count, before->count);
        record_reduce(&tally->total_ticks, before->total_ticks);
        record_reduce(&tally->recorded_ns, before->recorded_ns);
        tally->left_open -= MIN(tally->left_open, before->left_open);
    }
}

void capture_subtract(struct capture *capture, const struct capture *earlier) {
    capture->timebase.start_ns = earlier->timebase.end.ns;
    subtract_threads(capture->snapshots, earlier->snapshots);
    drop_earlier_sections(capture->sections, earlier->sections);
    subtract_timers(capture->timer_tallies, earlier->timer_tallies);
    length_counts_subtract(capture->lengths, earlier->lengths);
    record_reduce(&capture->samples, earlier->samples);
    record_reduce(&capture->dropped_samples, earlier->dropped_samples);
    record_reduce(&capture->lost_calls, earlier->lost_calls);
}
