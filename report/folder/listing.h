// Lists the entries of a folder.
#ifndef CALLPROF_LISTING_H
#define CALLPROF_LISTING_H

#include <glib.h>

// The paths (char *) of the entries of `folder` that end in `suffix` and are not hidden, with
// numbers in their names in rising order. NULL on failure.
GPtrArray *folder_list(const char *folder, const char *suffix, GError **error);

#endif
