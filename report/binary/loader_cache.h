// Reads the list of libraries that ldconfig keeps for the loader.
#ifndef CALLPROF_LOADER_CACHE_H
#define CALLPROF_LOADER_CACHE_H

#include <glib.h>

#define LOADER_CACHE_PATH "/etc/ld.so.cache"

// Maps each library's name to a GPtrArray of its paths, for all architectures. The table is empty
// when the file is missing or damaged, as the loader then does without it too.
GHashTable *loader_cache_read(const char *path);

#endif
