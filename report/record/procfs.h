// What /proc tells of other processes. Nothing here stops or signals one.
#ifndef CALLPROF_PROCFS_H
#define CALLPROF_PROCFS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct mapping {
    uint64_t start, end;
    bool writable, shared;
    uint64_t device, inode;
    char *path;  // as the process's mount namespace has it; empty when there is no file
    bool deleted;
};

// A new array of struct mapping, which is empty for a zombie; NULL, with errno set, on failure.
// `task` gets the thread whose folder in /proc had them: the first may have ended before the rest.
GArray *procfs_mappings(int32_t pid, int32_t *task);

// The last number of a line of /proc/ID/status, such as `PPid`; 0 when there is none.
int32_t procfs_status(int32_t id, const char *field);

// A new array of int32_t, with parents before their children.
GArray *procfs_descendants(int32_t pid);

// A file of the thread that knows itself as `own_tid`, which in another PID namespace is not its
// number here. NULL once it has ended. The caller frees it.
char *procfs_thread_file(int32_t pid, int32_t own_tid, const char *name);

// The CPU time so far of such a thread, or 0.
uint64_t procfs_cpu_ns(int32_t pid, int32_t own_tid);

// The folder that stands for the process's `/`, or NULL if it has the same mounts as this one.
char *procfs_foreign_root(int32_t task);

#endif
