// Finds the record of a running process, or the reason that it has none.
#ifndef CALLPROF_DISCOVERY_H
#define CALLPROF_DISCOVERY_H

#include <glib.h>
#include <stdint.h>

// From the least telling to the most, for when several processes have each their own reason.
enum finding_kind {
    FINDING_NO_PROCESS,
    FINDING_NOT_PRELOADED,
    FINDING_NO_CALLS,
    FINDING_UNREADABLE,  // it has a record, or may have, that is out of reach
    FINDING_RECORD,
};

struct finding {
    enum finding_kind kind;
    char *problem;   // for a message; NULL with a record
    int descriptor;  // of the record, for reading only; otherwise -1
    char *path;      // of the record, as the process has it
    char *root;      // see procfs_foreign_root
};

struct finding discover_record(int32_t pid);
void finding_clear(struct finding *finding);

typedef struct finding Finding;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_clear)

#endif
