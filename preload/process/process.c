// The library's life in one process.
#include "preload/process/process.h"

#include <string.h>
#include <sys/prctl.h>
#include <sys/utsname.h>

#include "preload/hooks/calibration.h"
#include "preload/phases/timer_tree.h"
#include "preload/process/board.h"
#include "preload/process/clock.h"
#include "preload/process/record.h"
#include "preload/process/record_place.h"
#include "preload/process/shutdown.h"
#include "preload/sections/sections.h"
#include "preload/sections/switch.h"
#include "preload/stack/coroutines.h"
#include "preload/stack/kept_frames.h"
#include "preload/system/gate.h"
#include "preload/system/guard.h"
#include "preload/system/libc.h"
#include "preload/system/memory.h"
#include "preload/tables/links.h"
#include "preload/tables/modules.h"
#include "preload/tables/paths.h"
#include "preload/tables/sites.h"
#include "preload/tables/thread.h"

struct process process;

// A fork that skips the handlers may be noticed by another thread than the one that made it. The
// general hooks are the ones that check whether a thread's tables are the parent's.
static bool forked_unseen;

static void begin_life(void) {
    process.pid = (int32_t)KERNEL(getpid);
    process.generation++;
    process.start = clock_moment();
    process.error = 0;
    gate_new_epoch();
}

static void forget_parent(void) {
    begin_life();
    memory_restart(NULL);
    record_abandon();
    modules_forget();
    sites_forget();
    links_forget();
    paths_forget();
    kept_frames_forget();
    timers_forget();
    sections_forget();
    coroutines_after_fork();
    threads_forget();
}

static void after_fork(void) {
    GUARD();
    // The kernel has wiped these already, but qemu-user only pretends to.
    gate.mode = gate.fast_mode = GATE_CLOSED;
    gate.unloading = 0;
    gate.lock = 0;
    gate.patching = false;
    forked_unseen = false;
    forget_parent();
}

void process_notice_fork(void) {
    if (gate.epoch) return;
    forked_unseen = true;
    forget_parent();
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
    record->start = process.start;
    record->latest = clock_moment();
    uint64_t age_ns = record->latest.ns - record->start.ns;
    record->started_s = (int64_t)((clock_read_ns(CLOCK_REALTIME) - age_ns) / 1000000000);
    PUBLISH(record->magic, RECORD_MAGIC);
}

static enum gate_mode fastest_mode(void) {
    bool has_marks = board && board->has_marks;
    if (settings.throttle || has_marks || switch_was_used() || forked_unseen) return GATE_GENERAL;
    if (settings.clock == RECORD_CLOCK_COUNTER) return GATE_COUNTER;
    return settings.clock == RECORD_CLOCK_SAMPLED ? GATE_SAMPLED : GATE_GENERAL;
}

void process_choose_hooks(void) {
    if (!record) return;
    enum gate_mode mode = fastest_mode();
    // A handler that switches stacks returns to a hook with another frame on top.
    enum gate_mode fast_mode = coroutines_exist() ? GATE_GENERAL : mode;
    process.frames_hold_calls |= fast_mode != GATE_GENERAL;
    PUBLISH(gate.fast_mode, fast_mode);
    PUBLISH(gate.mode, mode);
}

bool process_start_recording(void) {
    LOCK();
    process_notice_fork();
    if (record || process.error) return record != NULL;

    process.error = record_place_create(process.pid);
    if (!record_place.file[0]) board_report_unrecorded(process.error ? process.error : -ENOSPC);
    if (process.error) return false;
    memory_restart(&record->shortages);
    describe_process();
    if (record_place.file[0]) board_count_record();
    process_choose_hooks();
    calibrate_overhead();
    record->latest = clock_moment();
    return true;
}

bool process_has_failed(void) {
    return LOAD(process.error) && LOAD(gate.epoch);  // with no epoch, the error is the parent's
}

void process_count_lost_call(void) {
    if (LOAD(gate.mode) != GATE_CLOSED) COUNT(record->lost_calls);
}

// The loader passes constructors the arguments of main.
__attribute__((constructor)) static void construct(int count, char **arguments,
                                                   char **environment) {
    (void)count;
    settings_read(arguments, environment);
    if (settings_under_run()) board_join();
    // With no launcher left, nobody would finish a record or clear it away.
    if (!libc_find() || (settings_under_run() && !board)) return;
    clock_choose();
    gate_wipe_on_fork();
    begin_life();
    process.seccomp_mode = (int)KERNEL(prctl, PR_GET_SECCOMP);
    threads_watch_endings();
    libc.register_atfork(NULL, NULL, after_fork, NULL);
    libc.on_exit(shutdown_at_exit, NULL);
    PUBLISH(process.constructed, true);
}
