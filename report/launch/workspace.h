// The temporary places that one launch shares with the processes that it profiles.
#ifndef CALLPROF_WORKSPACE_H
#define CALLPROF_WORKSPACE_H

#include <glib.h>

#include "preload/shared/board_layout.h"

#define RECORD_FOLDER_PREFIX "callprof-records-"
// While this file is among the records, `callprof report` reads them but does not finish them.
// It holds the launcher's pid and host.
#define IN_USE_MARK "in-use"
// A link among the records that leads to `shared_root`, so that they can all be found from there.
#define SHARED_LINK "shared"
#define BOARD_FILE_NAME "board"

struct workspace {
    // Where records appear: beside the profile, and beside the board for those that cannot go
    // there.
    char *record_folders[2];
    char *shared_root;  // holds the second of those
    char *board_path;
    struct board *board;
    size_t board_size;
    char *library;  // a path that LD_PRELOAD can hold
    int mark;       // a descriptor whose lock says that the launch goes on; -1 until there is one
    struct grower *grower;
    bool uses_lifelines;  // the records beside the profile do
    guint moved;          // records that were moved out of shared memory
    bool has_link;        // SHARED_LINK could be made
    bool kept, kept_shared;
};

// `folder` is the profile's. NULL on failure.
struct workspace *workspace_new(const char *folder, size_t board_size, GError **error);
void workspace_free(struct workspace *workspace);

// The paths (char *) of the records that hold anything.
GPtrArray *workspace_records(const struct workspace *workspace);

// If the record at `path`, whose process has ended, is crowding shared memory, moves it beside the
// profile. Returns the path that it has afterwards, for the caller to free.
char *workspace_make_room(struct workspace *workspace, const char *path);

// Leaves the records in place when the workspace is freed. Returns the folder that leads to them.
const char *workspace_keep(struct workspace *workspace);

// The `callprof run` that a folder of records belongs to.
struct workspace_owner {
    bool running;
    bool overtaken;  // another run has written the profile's folder since this one began
    int pid;
    char host[72];
};

// False if `path` is no such folder, or its launch has let go of it.
bool workspace_find_owner(const char *path, struct workspace_owner *owner);

// Makes `overtaken` true for the folder of records at `path`, if it has an owner.
void workspace_overtake(const char *path);

#endif
