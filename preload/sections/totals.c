// Keeps the totals, and the baselines of open sections.
#include "preload/sections/totals.h"

#include <string.h>

#include "preload/process/list_cursor.h"
#include "preload/process/record.h"
#include "preload/shared/tally_sums.h"
#include "preload/system/memory.h"

enum { FIRST_BASELINE_ROWS = 4 };

struct total {
    const struct record_edge *edge;
    struct record_thread_edge *row;
    uint64_t update;                // in which it last changed
    struct contribution *borrower;  // the one that points at the row, if any
};

static struct {
    struct total *by_edge;  // by its number less one
    uint32_t capacity;
    struct list_cursor edges;
    uint64_t update;
    struct baseline *newest;
} totals;

static bool reserve_totals(uint32_t count) {
    if (count <= totals.capacity) return true;
    struct total *grown = memory_allocate(sizeof *grown * count * 2);
    if (!grown) return false;
    if (totals.by_edge) memcpy(grown, totals.by_edge, sizeof *grown * record->section_totals.count);
    totals.by_edge = grown;
    totals.capacity = count * 2;
    return true;
}

bool totals_begin_update(void) {
    totals.update++;
    if (!reserve_totals(record->edges.count)) return false;
    while (record->section_totals.count < record->edges.count) {
        struct record_thread_edge *row = record_list_next(&record->section_totals, sizeof *row);
        if (!row) return false;
        const struct record_edge *edge =
            list_cursor_next(&totals.edges, &record->edges, sizeof *edge);
        row->edge = record->section_totals.count + 1;
        totals.by_edge[row->edge - 1] = (struct total){.edge = edge, .row = row};
        record_list_commit(&record->section_totals);
    }
    return true;
}

const struct record_edge *totals_edge(uint32_t edge) {
    return totals.by_edge[edge - 1].edge;
}

static bool save_row(struct baseline *baseline, const struct record_thread_edge *row) {
    uint32_t count = baseline->section->baseline.count;
    if (count == baseline->capacity) {
        uint32_t capacity = count ? count * 2 : FIRST_BASELINE_ROWS;
        struct record_thread_edge *grown = record_allocate(sizeof *grown * capacity);
        if (!grown) return false;
        if (count) memcpy(grown, baseline->rows, sizeof *grown * count);
        baseline->rows = grown;
        baseline->capacity = capacity;
    }
    baseline->rows[count] = *row;
    PUBLISH(baseline->section->baseline.rows, baseline->rows);
    PUBLISH(baseline->section->baseline.count, count + 1);
    return true;
}

struct contribution contribution_new(struct record_thread_edge *room) {
    static const struct record_thread_edge nothing;
    return (struct contribution){&nothing, room};
}

static void keep_in_room(struct contribution *contribution,
                         const struct record_thread_edge *tallies) {
    *contribution->room = *tallies;
    contribution->tallies = contribution->room;
}

// The copies are whole before the row changes, so a kill at any point leaves every baseline right.
struct record_thread_edge *totals_row_to_change(uint32_t edge) {
    struct total *total = &totals.by_edge[edge - 1];
    if (total->borrower) keep_in_room(total->borrower, total->row);
    total->borrower = NULL;
    for (struct baseline *baseline = totals.newest; baseline && baseline->update >= total->update;
         baseline = baseline->older) {
        if (baseline->section->state == RECORD_SECTION_OPEN && !save_row(baseline, total->row))
            PUBLISH(baseline->section->state, RECORD_SECTION_LOST);
    }
    SIGNAL_FENCE();
    total->update = totals.update;
    return total->row;
}

void totals_contribute(uint32_t edge, struct contribution *contribution,
                       const struct record_thread_edge *tallies) {
    struct total *total = &totals.by_edge[edge - 1];
    bool is_first_change = !total->update;
    struct record_thread_edge *row = totals_row_to_change(edge);
    record_edge_replace(row, contribution->tallies, tallies);
    if (!is_first_change) return keep_in_room(contribution, tallies);
    contribution->tallies = row;
    total->borrower = contribution;
}

void baseline_begin(struct baseline *baseline, struct record_section *section) {
    baseline->section = section;
    baseline->update = totals.update;
    baseline->older = totals.newest;
    baseline->newer = NULL;
    if (totals.newest) totals.newest->newer = baseline;
    totals.newest = baseline;
}

void baseline_end(struct baseline *baseline) {
    *(baseline->newer ? &baseline->newer->older : &totals.newest) = baseline->older;
    if (baseline->older) baseline->older->newer = baseline->newer;
}

bool baseline_write_changes(const struct baseline *baseline) {
    struct record_section *section = baseline->section;
    if (!section->baseline.count) return true;
    struct record_thread_edge *rows = record_allocate(sizeof *rows * section->baseline.count);
    if (!rows) return false;
    section->changes.rows = rows;
    for (uint32_t i = 0; i < section->baseline.count; i++) {
        const struct record_thread_edge *before = &baseline->rows[i];
        struct record_thread_edge row = *totals.by_edge[before->edge - 1].row;
        if (record_edge_subtract(&row, before)) rows[section->changes.count++] = row;
    }
    return true;
}

void totals_forget(void) {
    memset(&totals, 0, sizeof totals);
}
