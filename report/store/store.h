// profile.db: the whole profile model as an SQLite database. docs/files.md has the schema.
#ifndef CALLPROF_STORE_H
#define CALLPROF_STORE_H

#include <stdio.h>

#include "report/model/profile.h"

#define STORE_FILE_NAME "profile.db"
#define ALL_PATHS UINT32_MAX
// The file is built in one piece of memory, and SQLite allocates none as large as this.
#define STORE_SIZE_LIMIT (UINT64_C(2) << 30)

// `files` are the names of the files written beside it; the list ends with NULL, or is NULL.
// The caller checks `out` for write errors.
bool store_write(FILE *out, const struct profile *profile, const char *const *files,
                 GError **error);

// Takes the `path_limit` heaviest call paths and folds the rest into marked leaves; 0 takes none.
// The file may hold anything: a profile that is returned has every id and parent in range.
struct profile *store_read(const char *path, uint32_t path_limit, GError **error);

struct store_selection {
    uint32_t path_limit;
    uint32_t timeline_limit;  // of the longest calls
    // Sections can be most of a file. This gives all their names and times, but the edges of only
    // the one named `section`, or of none if that is NULL.
    bool one_section;
    const char *section;
};

struct profile *store_read_part(const char *path, struct store_selection selection, GError **error);

// The `files` that were given to store_write. None of them leads out of the folder.
GStrv store_read_files(const char *path, GError **error);

// Whether the file begins as a profile.db does, be it of a later version or damaged.
bool store_is_at(const char *path);

#endif
