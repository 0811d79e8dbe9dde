// Turns the records that a folder holds into its profile.
#include "report/folder/unfinished.h"

#include "report/folder/folder.h"
#include "report/record/reader.h"

bool unfinished_has_ended(const GPtrArray *records) {
    for (guint i = 0; i < records->len; i++) {
        if (record_is_live(records->pdata[i])) return false;
    }
    return true;
}

bool unfinished_finish(const char *folder, const GPtrArray *records, const struct profile *profile,
                       bool decimal_comma, GError **error) {
    if (!folder_write(profile, folder, decimal_comma, error)) return false;
    for (guint i = 0; i < records->len; i++) record_remove(records->pdata[i]);
    return true;
}
