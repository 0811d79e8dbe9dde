// What an ELF file says about whether it can be profiled. Nothing is run.
#ifndef CALLPROF_INSPECTION_H
#define CALLPROF_INSPECTION_H

#include <glib.h>
#include <stdbool.h>

struct inspection {
    bool is_static;
    bool calls_hooks;    // it imports the hooks
    bool defines_hooks;  // it has its own, which come before the preloaded ones
    bool is_privileged;  // set-user-ID or set-group-ID, for which the loader ignores LD_PRELOAD
};

// False when `path` is unreadable or not an ELF file.
bool inspect_binary(const char *path, struct inspection *inspection, GError **error);

#endif
