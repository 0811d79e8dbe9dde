// Turns the records that a folder holds into its profile.
#include "report/folder/unfinished.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

#include "report/base/error.h"
#include "report/folder/folder.h"
#include "report/record/reader.h"

GPtrArray *folder_list(const char *folder, const char *suffix, GError **error) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0) {
        fail(error, "cannot read %s: %s", folder, g_strerror(errno));
        return NULL;
    }
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (*name != '.' && g_str_has_suffix(name, suffix)) {
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
        }
        free(entries[i]);
    }
    free((void *)entries);
    return paths;
}

struct profile *unfinished_read(const GPtrArray *records, struct symbolizer *symbolizer,
                                GError **error) {
    g_autoptr(Profile) profile = profile_new();
    for (guint i = 0; i < records->len; i++) {
        if (!record_read(records->pdata[i], symbolizer, profile, error)) return NULL;
    }
    return g_steal_pointer(&profile);
}

bool unfinished_finish(const char *folder, const GPtrArray *records, const struct profile *profile,
                       bool decimal_comma, GError **error) {
    if (!folder_write(profile, folder, decimal_comma, error)) return false;
    for (guint i = 0; i < records->len; i++) record_remove(records->pdata[i]);
    return true;
}
