// Reads a stored profile, or records, into the model.
#include "report/folder/input_read.h"

#include "report/record/reader.h"
#include "report/store/store.h"

// Merged profiles share this many call paths, so that memory does not grow with their number.
enum { MERGED_PATH_BUDGET = 1 << 19 };

struct profile *input_read_records(const GPtrArray *records, struct symbolizer *symbolizer,
                                   GError **error) {
    g_autoptr(Profile) profile = profile_new();
    for (guint i = 0; i < records->len; i++) {
        if (!record_read(records->pdata[i], symbolizer, profile, error)) return NULL;
    }
    return g_steal_pointer(&profile);
}

static uint32_t path_limit(struct input_options options, guint input_count) {
    if (!options.with_paths) return 0;
    return input_count == 1 ? ALL_PATHS : MAX(MERGED_PATH_BUDGET / input_count, 1);
}

static struct profile *read_store(const char *path, struct input_options options, guint input_count,
                                  GError **error) {
    uint32_t limit = path_limit(options, input_count);
    // Merging numbers the repeats of a name, so a section can have another name in its own file.
    bool renamed = options.section && input_count > 1;
    if (!options.one_section || renamed) return store_read(path, limit, error);
    return store_read_section(path, limit, options.section, error);
}

struct profile *input_read(const struct input *input, struct input_options options,
                           guint input_count, struct symbolizer *symbolizer, GError **error) {
    return input->store ? read_store(input->store, options, input_count, error)
                        : input_read_records(input->records, symbolizer, error);
}
