// Reads how long each function's calls took, in a process and in its sections.
#ifndef CALLPROF_CALL_LENGTHS_H
#define CALLPROF_CALL_LENGTHS_H

#include "report/record/catalog.h"
#include "report/record/timebase.h"

// A record's histograms at one moment.
struct length_counts;

// `snapshots` give the calls that are open.
struct length_counts *length_counts_take(struct record_file *file, const GArray *snapshots);
void length_counts_subtract(struct length_counts *counts, const struct length_counts *earlier);
void length_counts_free(struct length_counts *counts);

// For the profile's last process, whose threads have been added.
void call_lengths_of_process(const struct length_counts *counts, struct catalog *catalog,
                             const struct timebase *timebase, struct profile *profile);

// For a section of that process, which has its edges. Call it after the former.
void call_lengths_of_section(const struct length_counts *counts, const struct record_section *entry,
                             struct catalog *catalog, const struct timebase *timebase,
                             const struct profile *profile, struct section *section);

#endif
