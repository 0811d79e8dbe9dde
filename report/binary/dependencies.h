// Finds the libraries that a binary links, as glibc's loader would, without running it.
#ifndef CALLPROF_DEPENDENCIES_H
#define CALLPROF_DEPENDENCIES_H

#include "report/binary/inspection.h"

struct dependency {
    char *name;                          // as it was asked for
    const struct dependency *needed_by;  // NULL for the binary itself
    struct inspection *file;             // NULL when it cannot be loaded
    char *obstacle;                      // then a sentence on a file that would not do, or NULL
};

// Takes over `binary`, and returns a struct dependency * for it and then for each library, direct
// or not, in the order of loading. `loader` is the path of this system's loader, or NULL.
GPtrArray *dependencies_find(struct inspection *binary, const char *loader);

// Whether the file is in the folders that the system's packages fill.
bool dependency_is_system(const struct dependency *dependency);

#endif
