// Chooses the names of the files that a profile's sections add to its folder.
#ifndef CALLPROF_SECTION_FILES_H
#define CALLPROF_SECTION_FILES_H

#include "report/model/profile.h"

#define SECTION_LIST_STEM "sections"

// A new list with each section's `profile-<name>.csv`, followed by `sections.csv`. Every name is
// that of a file directly in the folder. One that would equal another, or one of `foreign` (char
// *), on a file system that ignores letter case is numbered, as in `profile-step~2.csv`.
GStrv section_files_choose(const struct profile *profile, const GPtrArray *foreign);

#endif
