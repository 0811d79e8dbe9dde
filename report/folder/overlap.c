// Lets runs that use one folder at the same time know of each other's profiles.
#include "report/folder/overlap.h"

#include "report/folder/listing.h"
#include "report/launch/workspace.h"

bool overlap_has_written(const char *folder, const char *own_records) {
    struct workspace_owner owner;
    if (workspace_find_owner(own_records, &owner) && owner.overtaken) return true;
    g_autoptr(GPtrArray) entries = folder_list(folder, "", NULL);
    for (guint i = 0; entries && i < entries->len; i++) {
        if (workspace_find_owner(entries->pdata[i], &owner) && owner.running && owner.overtaken)
            return true;
    }
    return false;
}

void overlap_tell_others(const char *folder, const char *own_records) {
    g_autofree char *own_name = g_path_get_basename(own_records);
    g_autoptr(GPtrArray) entries = folder_list(folder, "", NULL);
    for (guint i = 0; entries && i < entries->len; i++) {
        if (!g_str_has_suffix(entries->pdata[i], own_name)) workspace_overtake(entries->pdata[i]);
    }
}
