// Parses glibc's ld.so.cache.
#include "report/binary/loader_cache.h"

#include <stdint.h>
#include <string.h>

static const char magic[] = "glibc-ld.so.cache1.1";

struct cache_header {
    char magic[sizeof magic - 1];
    uint32_t entry_count;
    uint32_t unused[6];
};

struct cache_entry {
    uint32_t flags;
    uint32_t name, path;  // offsets from the header
    uint32_t unused;
    uint64_t processor_features;  // 0 for the build that every processor can run
};

static void add_path(GHashTable *libraries, const char *name, const char *path) {
    GPtrArray *paths = g_hash_table_lookup(libraries, name);
    if (!paths) {
        paths = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(libraries, g_strdup(name), paths);
    }
    g_ptr_array_add(paths, g_strdup(path));
}

GHashTable *loader_cache_read(const char *path) {
    GHashTable *libraries =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autofree char *contents = NULL;  // GLib ends it with a NUL, so every text in it ends
    gsize size = 0;
    if (!g_file_get_contents(path, &contents, &size, NULL)) return libraries;
    // A table in an older format may come first.
    const char *start = memmem(contents, size, magic, strlen(magic));
    size = start ? size - (start - contents) : 0;
    struct cache_header header;
    if (size < sizeof header) return libraries;
    memcpy(&header, start, sizeof header);
    struct cache_entry entry;
    if (header.entry_count > (size - sizeof header) / sizeof entry) return libraries;
    for (uint32_t i = 0; i < header.entry_count; i++) {
        memcpy(&entry, start + sizeof header + i * sizeof entry, sizeof entry);
        if (entry.name < size && entry.path < size && entry.processor_features == 0) {
            add_path(libraries, start + entry.name, start + entry.path);
        }
    }
    return libraries;
}
