// Finds the record of a running process, or the reason that it has none.
#ifndef CALLPROF_DISCOVERY_H
#define CALLPROF_DISCOVERY_H

#include <glib.h>
#include <stdint.h>

// From the least telling to the most, for when several processes have each their own reason.
enum discovery_kind {
    DISCOVERY_NO_PROCESS,
    DISCOVERY_NOT_PRELOADED,
    DISCOVERY_NO_CALLS,
    DISCOVERY_UNREADABLE,  // it has a record, or may have, that is out of reach
    DISCOVERY_RECORD,
};

struct discovery {
    enum discovery_kind kind;
    char *problem;   // for a message; NULL with a record
    int descriptor;  // of the record, for reading only; otherwise -1
    char *path;      // of the record, as the process has it
    char *root;      // see procfs_foreign_root
};

struct discovery discover_record(int32_t pid);
void discovery_clear(struct discovery *discovery);

typedef struct discovery Discovery;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Discovery, discovery_clear)

#endif
