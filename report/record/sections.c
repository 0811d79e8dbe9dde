// Reads a record's sections into the profile.
#include "report/record/sections.h"

#include "preload/shared/tally_sums.h"
#include "report/model/limits.h"
#include "report/record/call_lengths.h"
#include "report/record/snapshot.h"
#include "report/record/tallies.h"

// Each open section gets a row for every edge that changed after the last boundary, and those take
// no room in the record.
enum { MOST_UNRECORDED_ROWS = 1 << 22 };

GArray *sections_copy(struct record_file *file) {
    return record_file_copy(file, &file->header->sections, sizeof(struct record_section), NULL);
}

static GArray *copy_rows(struct record_file *file, struct record_rows rows) {
    GArray *copy = g_array_new(FALSE, FALSE, sizeof *rows.rows);
    size_t size = rows.count * sizeof *rows.rows;
    const void *mapped = size ? record_file_take(file, rows.rows, size) : NULL;
    return mapped ? g_array_append_vals(copy, mapped, rows.count) : copy;
}

// By edge number less one.
static GArray *sum_threads(const GArray *snapshots, struct record_file *file, uint32_t edge_count) {
    GArray *sums = g_array_new(FALSE, TRUE, sizeof(struct record_thread_edge));
    g_array_set_size(sums, edge_count);
    for (guint i = 0; i < snapshots->len; i++) {
        const GArray *edges = g_array_index(snapshots, struct snapshot, i).edges;
        for (guint j = 0; j < edges->len; j++) {
            const struct record_thread_edge *edge =
                &g_array_index(edges, struct record_thread_edge, j);
            if (edge->edge - 1 >= edge_count) {
                file->damaged = true;
                continue;
            }
            struct record_thread_edge *sum =
                &g_array_index(sums, struct record_thread_edge, edge->edge - 1);
            sum->edge = edge->edge;
            record_edge_add(sum, edge);
        }
    }
    return sums;
}

// What the sections that never ended are read from.
struct last_stretch {
    GArray *at_exit;  // all threads' sums, by edge number less one
    GArray *changes;  // since the last boundary of any section
};

static void last_stretch_clear(struct last_stretch *last) {
    g_clear_pointer(&last->at_exit, g_array_unref);
    g_clear_pointer(&last->changes, g_array_unref);
}

static struct last_stretch read_last_stretch(const GArray *snapshots, struct record_file *file,
                                             uint32_t edge_count) {
    const size_t row_size = sizeof(struct record_thread_edge);
    struct last_stretch last = {sum_threads(snapshots, file, edge_count),
                                g_array_new(FALSE, FALSE, row_size)};
    g_autoptr(GArray) before =
        record_file_copy(file, &file->header->section_totals, row_size, NULL);
    for (guint i = 0; i < last.at_exit->len; i++) {
        struct record_thread_edge row = g_array_index(last.at_exit, struct record_thread_edge, i);
        const struct record_thread_edge *earlier =
            i < before->len ? &g_array_index(before, struct record_thread_edge, i) : NULL;
        if (record_edge_subtract(&row, earlier) && row.edge) g_array_append_val(last.changes, row);
    }
    return last;
}

// An edge that the baseline lacks did not change between the section's start and the last boundary.
static GArray *changes_since(struct record_rows baseline, const struct last_stretch *last,
                             struct record_file *file) {
    g_autoptr(GArray) before = copy_rows(file, baseline);
    g_autoptr(GHashTable) in_baseline = g_hash_table_new(NULL, NULL);
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(struct record_thread_edge));
    for (guint i = 0; i < before->len; i++) {
        const struct record_thread_edge *earlier =
            &g_array_index(before, struct record_thread_edge, i);
        if (earlier->edge - 1 >= last->at_exit->len) {
            file->damaged = true;
            break;
        }
        g_hash_table_add(in_baseline, GUINT_TO_POINTER(earlier->edge));
        struct record_thread_edge row =
            g_array_index(last->at_exit, struct record_thread_edge, earlier->edge - 1);
        if (record_edge_subtract(&row, earlier) && row.edge) g_array_append_val(changes, row);
    }
    for (guint i = 0; i < last->changes->len; i++) {
        const struct record_thread_edge *row =
            &g_array_index(last->changes, struct record_thread_edge, i);
        if (!g_hash_table_contains(in_baseline, GUINT_TO_POINTER(row->edge)))
            g_array_append_vals(changes, row, 1);
    }
    return changes;
}

void sections_add(const struct capture *capture, struct catalog *catalog,
                  const struct clone_recursion *clones, struct profile *profile, uint32_t process) {
    const GArray *entries = capture->sections;
    struct record_file *file = capture->file;
    const struct timebase *timebase = &capture->timebase;
    struct last_stretch last = {0};
    unsigned left_open = 0, left_out = 0;
    uint64_t unrecorded_rows = 0;
    for (guint i = 0; i < entries->len && !file->damaged; i++) {
        const struct record_section *entry = &g_array_index(entries, struct record_section, i);
        bool open = entry->state == RECORD_SECTION_OPEN;
        if (entry->state == RECORD_SECTION_LOST || (open && timebase->live)) continue;
        if (open && !last.changes)
            last = read_last_stretch(capture->snapshots, file, catalog_edge_count(catalog));
        if (open && unrecorded_rows > MOST_UNRECORDED_ROWS) {
            left_out++;
            continue;
        }
        if (open)
            unrecorded_rows += last.changes->len - MIN(entry->baseline.count, last.changes->len);
        g_autoptr(GArray) rows =
            open ? changes_since(entry->baseline, &last, file) : copy_rows(file, entry->changes);
        clone_recursion_of_section(clones, rows);
        g_autofree char *name = record_file_text(file, entry->name);
        struct section *section = profile_add_section(profile, process, name);
        section->start_ns = timebase_span_ns(file->header->start.ns, entry->start_ns);
        section->wall_ns =
            timebase_span_ns(entry->start_ns, open ? timebase->end.ns : entry->end_ns);
        g_array_unref(section->edges);
        // Its ends were summed while the threads ran, so some evening out is no fault.
        uint64_t evened_out = 0;
        section->edges = tallies_to_edges(rows, catalog, timebase, &evened_out);
        if (!file->damaged)
            file->damaged = !limits_check_edges(section->edges, &file->passed_limit);
        call_lengths_of_section(capture->lengths, entry, catalog, timebase, profile, section);
        left_open += open;
    }
    last_stretch_clear(&last);
    if (left_out) {
        profile_warn(profile, WARNING_LOST_SECTIONS,
                     "The sections that never ended in process %d passed the limit of %d rows, so "
                     "the last %u are missing.",
                     file->header->pid, MOST_UNRECORDED_ROWS, left_out);
    }
    if (left_open) {
        profile_warn(profile, WARNING_OPEN_SECTION,
                     "%u section%s left open in process %d, and ended with it.", left_open,
                     left_open == 1 ? " was" : "s were", file->header->pid);
    }
}
