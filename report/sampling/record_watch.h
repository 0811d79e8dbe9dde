// Reads from the processes' records, while they run, what their samples cannot tell: sections,
// disabled periods, and which inlined functions have hooks.
#ifndef CALLPROF_RECORD_WATCH_H
#define CALLPROF_RECORD_WATCH_H

#include "report/sampling/meaning.h"
#include "report/sampling/periods.h"
#include "report/sampling/stretch.h"

// Two hash tables whose keys are the paths of records. Nothing leaves the second.
struct known_records {
    GHashTable *running, *ended;
};

struct record_watch *record_watch_new(struct namer *namer);
void record_watch_free(struct record_watch *watch);

// No later stretch may begin before `forget_ns`.
void record_watch_update(struct record_watch *watch, struct known_records records,
                         uint64_t forget_ns);

// NULL if the image has no record. Valid until the next update.
const struct periods *record_watch_periods(const struct record_watch *watch,
                                           const struct image *image);

// Whether periods_missed_switches has held for any process.
bool record_watch_missed_switches(const struct record_watch *watch);

#endif
