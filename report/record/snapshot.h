// A copy of one thread's tallies, with its open calls counted as if they had just ended.
#ifndef CALLPROF_SNAPSHOT_H
#define CALLPROF_SNAPSHOT_H

#include "report/record/timebase.h"

// A call that is open, as it would be kept if it ended now.
struct open_call {
    struct record_long_call call;
    bool is_primitive;
};

struct snapshot {
    uint64_t address;  // of the thread in its process
    struct record_thread thread;
    GArray *edges;       // struct record_thread_edge
    GArray *paths;       // struct record_path
    GArray *open_calls;  // struct open_call, the innermost first
    bool evened_out;     // the end of the process cut a hook short
};

// An array of struct snapshot, one for each thread that made calls.
GArray *snapshots_take(struct record_file *file, const struct timebase *timebase);

#endif
