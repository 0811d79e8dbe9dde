// All that a record holds at one moment, still in ticks and with no function named. It is quick to
// take, so those of many processes can stand for the same moment.
#ifndef CALLPROF_CAPTURE_H
#define CALLPROF_CAPTURE_H

#include "report/record/timebase.h"

struct capture {
    struct record_file *file;
    struct timebase timebase;
    GArray *snapshots;      // struct snapshot
    GArray *sections;       // struct record_section
    GArray *timer_tallies;  // struct record_timer_tally, with the open phase in its total
    struct length_counts *lengths;
    GArray *slowest, *timeline, *phases;  // struct record_long_call
    uint64_t samples, dropped_samples, lost_calls;
};

// NULL on failure.
struct capture *capture_take(const char *path, struct sighting sighting, GError **error);
void capture_free(struct capture *capture);

typedef struct capture Capture;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Capture, capture_free)

#endif
