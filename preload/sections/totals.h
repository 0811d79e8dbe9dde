// Each edge's sums over all threads, as they were at the latest boundary of a section, and what
// they were when each open section began. All of it is for use under the lock.
#ifndef CALLPROF_TOTALS_H
#define CALLPROF_TOTALS_H

#include "preload/shared/record_layout.h"

// The totals at one moment. It takes a copy of a row only when that is about to change, so it is as
// large as what has happened since. The copies are in the record, where a reader finds them if the
// section never ends.
struct baseline {
    struct record_section *section;
    struct record_thread_edge *rows;  // kept for the next use
    uint32_t capacity;
    uint64_t update;  // the last before it began
    struct baseline *older, *newer;
};

// What one thread has added to an edge's row. Most edges run on one thread, and never again after
// the program's start. So this points at the row itself until that next changes, and only then is
// `room` written, which spares its pages.
struct contribution {
    const struct record_thread_edge *tallies;
    struct record_thread_edge *room;
};

// One of nothing so far.
struct contribution contribution_new(struct record_thread_edge *room);

// Begins a round of changes, with a row for every edge that there is. False when memory ran out.
bool totals_begin_update(void);

// These three take the number of an edge that there was at the start of the update.
const struct record_edge *totals_edge(uint32_t edge);
struct record_thread_edge *totals_row_to_change(uint32_t edge);
void totals_contribute(uint32_t edge, struct contribution *contribution,
                       const struct record_thread_edge *tallies);

// The section is marked as lost if there is ever no room for a copy.
void baseline_begin(struct baseline *baseline, struct record_section *section);
void baseline_end(struct baseline *baseline);

// Gives its section the rows that have changed. False when memory ran out.
bool baseline_write_changes(const struct baseline *baseline);

void totals_forget(void);

#endif
