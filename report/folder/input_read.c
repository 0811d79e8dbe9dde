// Reads a stored profile, or records, into the model.
#include "report/folder/input_read.h"

#include "report/base/error.h"
#include "report/folder/outdated.h"
#include "report/model/slow_calls.h"
#include "report/model/untimed.h"
#include "report/record/record_set.h"
#include "report/store/store.h"

// Merged profiles share this many call paths, so that memory does not grow with their number.
enum { MERGED_PATH_BUDGET = 1 << 19 };
// They share the timeline too, so that a large job's calls are not read only to be dropped.
enum { LEAST_TIMELINE_SHARE = 16 };

static struct profile *read_records(const struct input *input, struct symbolizer *symbolizer,
                                    GError **error) {
    if (input->records->len == 0) {
        // Without its full stop, like any other cause.
        fail(error, "no record is left. %.*s", (int)strlen(input->loss) - 1, input->loss);
        return NULL;
    }
    struct profile *profile = record_set_read(input->records, symbolizer, error);
    if (profile) profile_blank_unsampled(profile);
    return profile;
}

static uint32_t path_limit(struct input_options options, guint input_count) {
    if (!options.with_paths) return 0;
    return input_count <= 1 ? ALL_PATHS : MAX(MERGED_PATH_BUDGET / input_count, 1);
}

static uint32_t timeline_limit(guint input_count) {
    return input_count <= 1 ? TIMELINE_KEPT
                            : MAX(TIMELINE_KEPT / input_count, LEAST_TIMELINE_SHARE);
}

static struct profile *read_store(const char *path, struct input_options options, guint input_count,
                                  GError **error) {
    // Merging numbers the repeats of a name, so a section can have another name in its own file.
    bool renamed = options.section && input_count > 1;
    struct store_selection selection = {
        .path_limit = path_limit(options, input_count),
        .timeline_limit = timeline_limit(input_count),
        .one_section = options.one_section && !renamed,
        .section = options.section,
    };
    return store_read_part(path, selection, error);
}

struct profile *input_read(const struct input *input, struct input_options options,
                           guint input_count, struct symbolizer *symbolizer, GError **error) {
    struct profile *profile = input->store ? read_store(input->store, options, input_count, error)
                                           : read_records(input, symbolizer, error);
    if (profile && input->store) outdated_warn(input->store, profile);
    if (profile && input->loss) profile_warn(profile, WARNING_LOST_PROCESSES, "%s", input->loss);
    return profile;
}
