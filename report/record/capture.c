// Copies what a record holds at one moment.
#include "report/record/capture.h"

#include "report/record/call_lengths.h"
#include "report/record/sections.h"
#include "report/record/snapshot.h"
#include "report/record/timers.h"

// A running process may change a table in the middle of the copy.
enum { ATTEMPTS = 5 };

static struct capture *take_once(const char *path, struct sighting sighting, GError **error) {
    struct record_file *file =
        record_file_open_as(path, sighting.record_name ? sighting.record_name : path, false, error);
    if (!file) return NULL;
    struct capture *capture = g_new0(struct capture, 1);
    capture->file = file;
    capture->timebase = timebase_read(file, sighting);
    capture->timer_tallies = timers_copy(file, &capture->timebase);
    // Before the open calls, so that one that ends meanwhile is not among both.
    const size_t call_size = sizeof(struct record_long_call);
    capture->slowest = record_file_copy(file, &file->header->slowest, call_size, NULL);
    capture->timeline = record_file_copy(file, &file->header->timeline, call_size, NULL);
    capture->phases = record_file_copy(file, &file->header->long_phases, call_size, NULL);
    capture->snapshots = snapshots_take(file, &capture->timebase);
    capture->sections = sections_copy(file);
    capture->lengths = length_counts_take(file, capture->snapshots);
    capture->samples = file->header->samples;
    capture->dropped_samples = file->header->dropped_samples;
    capture->lost_calls = file->header->lost_calls;
    return capture;
}

struct capture *capture_take(const char *path, struct sighting sighting, GError **error) {
    for (int attempt = 1;; attempt++) {
        g_autoptr(Capture) capture = take_once(path, sighting, error);
        if (!capture || !capture->file->damaged) return g_steal_pointer(&capture);
        if (!capture->timebase.live || attempt == ATTEMPTS) {
            record_file_check(capture->file, error);
            return NULL;
        }
    }
}

void capture_free(struct capture *capture) {
    if (!capture) return;
    g_array_unref(capture->snapshots);
    g_array_unref(capture->sections);
    g_array_unref(capture->timer_tallies);
    length_counts_free(capture->lengths);
    g_array_unref(capture->slowest);
    g_array_unref(capture->timeline);
    g_array_unref(capture->phases);
    record_file_close(capture->file);
    g_free(capture);
}
