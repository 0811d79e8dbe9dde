// Lists the entries of a folder.
#include "report/folder/listing.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

#include "report/base/error.h"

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
