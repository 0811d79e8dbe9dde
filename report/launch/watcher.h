// Sees records appear, and notes when their processes end: a process that is killed, or that calls
// _exit or exec, cannot do that itself.
#ifndef CALLPROF_WATCHER_H
#define CALLPROF_WATCHER_H

#include "report/launch/child.h"
#include "report/launch/workspace.h"

struct watcher {
    int events;      // a descriptor that is readable when watcher_handle_events has work
    int watches[2];  // one for each of the workspace's record folders
    struct workspace *workspace;
    GHashTable *running;  // the paths of the records whose processes are running
    GHashTable *ends;     // struct record_moment by path
    bool misses_events;   // the system allows no more watches, or its queue overflowed
    uint64_t next_search_ns;
};

void watcher_start(struct watcher *watcher, struct workspace *workspace);
void watcher_handle_events(struct watcher *watcher);

// If events are missed, lists the folders instead, now and then. Returns how soon to call it again,
// or UINT64_MAX.
uint64_t watcher_search(struct watcher *watcher);
void watcher_clear(struct watcher *watcher);

// Writes into each of `records` (paths) how and when its process ended, and sorts them by start.
void watcher_note_endings(const struct watcher *watcher, const struct child *child,
                          GPtrArray *records);

#endif
