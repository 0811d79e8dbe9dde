// Makes the process's record, at its first call.
#include "preload/life/recording.h"

#include <string.h>
#include <sys/utsname.h>

#include "preload/hooks/calibration.h"
#include "preload/lengths/lengths.h"
#include "preload/process/board.h"
#include "preload/process/clock.h"
#include "preload/process/process.h"
#include "preload/process/record.h"
#include "preload/process/record_place.h"
#include "preload/sections/switch.h"
#include "preload/shared/time_namespace.h"
#include "preload/system/guard.h"
#include "preload/system/memory.h"

static int64_t read_clock_offset_ns(void) {
    char text[64] = "";
    kernel_read_file(TIME_OFFSETS_FILE, text, sizeof text - 1);
    return time_offsets_monotonic_ns(text);
}

static void describe_process(void) {
    static struct utsname system;
    KERNEL(uname, &system);
    memcpy(record->host, system.nodename, sizeof system.nodename);
    memcpy(record->command, settings.command, settings.command_size);
    record->command_size = settings.command_size;
    record->version = RECORD_VERSION;
    record->pid = process.pid;
    record->rank = settings.rank;
    record->clock = settings.clock;
    record->throttle = settings.throttle;
    record->only = settings.only;
    record->no_waits = settings.no_waits;
    record->start = process.start;
    record->clock_offset_ns = read_clock_offset_ns();
    record->latest = clock_moment();
    uint64_t age_ns = record->latest.ns - record->start.ns;
    record->started_ns = clock_read_ns(CLOCK_REALTIME) - age_ns;
    PUBLISH(record->magic, RECORD_MAGIC);
}

bool recording_start(void) {
    LOCK();
    process_notice_fork();
    if (record || process.error) return record != NULL;

    process.error = record_place_create(process.pid);
    if (!record_place.file[0])
        board_report_unrecorded(process.error ? process.error : record_place.file_error);
    if (process.error) return false;
    memory_restart(&record->shortages);
    describe_process();
    if (record_place.file[0]) board_count_record();
    switch_start_record();
    process_choose_hooks();
    if (settings.clock != RECORD_CLOCK_FAST) calibrate_overhead();
    lengths_start();
    record->latest = clock_moment();
    return true;
}
