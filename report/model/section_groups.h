// Compares each section with those of a like name, so that a slow episode stands out.
#ifndef CALLPROF_SECTION_GROUPS_H
#define CALLPROF_SECTION_GROUPS_H

#include "report/model/profile.h"

// The sections whose names differ only in their numbers.
struct section_group {
    char *name;  // with `#` for each number, and without that of a repeat: `epoch_#_step`
    uint32_t count;
    uint64_t median_wall_ns;  // of an even count, the lower of the middle two
};

// A new array that has, at each section's index, its struct section_group.
GPtrArray *section_groups(const struct profile *profile);

// The program may begin sections of its own. Those of `--section FUNC` are named `FUNC`, `FUNC-2`,
// ...
bool section_is_of_func(const struct section *section, const char *func);

#endif
