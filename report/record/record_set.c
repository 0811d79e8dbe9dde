// Reads several records into one profile, leaving out those that are damaged.
#include "report/record/record_set.h"

#include "report/record/reader.h"

void record_set_warn(struct profile *profile, guint count, const GError *cause) {
    profile_warn(profile, WARNING_LOST_PROCESSES,
                 "The calls of %u process(es) are lost, as their records cannot be read: %s.",
                 count, cause->message);
}

// Damage can come to light when a part of the record is in the profile already. That profile is
// then thrown away, and the others are read again.
struct profile *record_set_collect(guint count, record_set_reader *read, void *context,
                                   GError **error) {
    g_autofree bool *failed = g_new0(bool, count);
    g_autoptr(GError) first_cause = NULL;
    guint failures = 0;
    do {
        g_autoptr(Profile) profile = profile_new();
        bool spoilt = false;
        for (guint i = 0; i < count; i++) {
            guint before = profile->processes->len + profile->functions->len;
            g_autoptr(GError) cause = NULL;
            if (failed[i] || read(i, profile, context, &cause)) continue;
            failed[i] = true;
            if (failures++ == 0) first_cause = g_steal_pointer(&cause);
            spoilt |= profile->processes->len + profile->functions->len != before;
        }
        if (spoilt || (failures && failures == count)) continue;
        if (failures) record_set_warn(profile, failures, first_cause);
        return g_steal_pointer(&profile);
    } while (failures < count);
    g_propagate_error(error, g_steal_pointer(&first_cause));
    return NULL;
}

struct files {
    const GPtrArray *paths;
    struct symbolizer *symbolizer;
    bool *readable;
};

static bool read_file(guint index, struct profile *profile, void *context, GError **error) {
    struct files *files = context;
    files->readable[index] =
        record_read(files->paths->pdata[index], files->symbolizer, profile, error);
    return files->readable[index];
}

struct profile *record_set_read(GPtrArray *paths, struct symbolizer *symbolizer, GError **error) {
    g_autofree bool *readable = g_new0(bool, paths->len);
    struct profile *profile = record_set_collect(
        paths->len, read_file, &(struct files){paths, symbolizer, readable}, error);
    for (guint i = paths->len; profile && i-- > 0;) {
        if (!readable[i]) g_ptr_array_remove_index(paths, i);
    }
    return profile;
}
