// Reads a record's sections into the profile.
#ifndef CALLPROF_RECORD_SECTIONS_H
#define CALLPROF_RECORD_SECTIONS_H

#include "report/record/capture.h"
#include "report/record/clone_recursion.h"

// Copy these before making the catalog, which must know every edge that they refer to.
GArray *sections_copy(struct record_file *file);

// A section that its process left open ends with the process. One
// that is open in a live process is left out.
void sections_add(const struct capture *capture, struct catalog *catalog,
                  const struct clone_recursion *clones, struct profile *profile, uint32_t process);

#endif
