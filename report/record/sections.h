// Reads a record's sections into the profile.
#ifndef CALLPROF_RECORD_SECTIONS_H
#define CALLPROF_RECORD_SECTIONS_H

#include "report/record/clone_recursion.h"
#include "report/record/timebase.h"

// Copy these before making the catalog, which must know every edge that they refer to.
GArray *sections_copy(struct record_file *file);

// A section that its process left open ends with the process, whose tallies are in `snapshots`. One
// that is open in a live process is left out.
void sections_add(const GArray *entries, const GArray *snapshots, struct record_file *file,
                  struct catalog *catalog, const struct clone_recursion *clones,
                  const struct timebase *timebase, struct profile *profile, uint32_t process);

#endif
