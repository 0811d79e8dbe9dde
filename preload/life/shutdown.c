// What happens when the program calls exit.
//
// The process execs the helper instead of spawning it: other threads would run on against destroyed
// statics while we waited, and the program would get a SIGCHLD.
#include "preload/life/shutdown.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "preload/life/threads.h"
#include "preload/process/board.h"
#include "preload/process/clock.h"
#include "preload/process/process.h"
#include "preload/process/record.h"
#include "preload/process/record_place.h"
#include "preload/process/seccomp.h"
#include "preload/system/control.h"
#include "preload/system/guard.h"
#include "preload/system/text.h"
#include "preload/tables/module_file.h"

// Enough for the helper to start. Below that, exec could fail too late to return.
enum { HELPER_MEMORY_SIZE = 16 << 20, HELPER_STACK_SIZE = 128 << 10 };

static char message_buffer[3 * RECORD_PATH_SIZE];

// A program that closed its standard error may now have one of its own files there.
static bool standard_error_is_unchanged(void) {
    struct stat now = {0};
    return KERNEL(fstat, STDERR_FILENO, &now) == 0 &&
           now.st_ino == settings.standard_error.st_ino &&
           now.st_dev == settings.standard_error.st_dev;
}

static struct text message_start(const char *words) {
    struct text message = text_start(message_buffer, sizeof message_buffer);
    text_add(&message, "callprof: ");
    text_add(&message, words);
    return message;
}

static void message_show(struct text *message) {
    text_add_char(message, '\n');
    if (!standard_error_is_unchanged()) return;
    KERNEL(write, STDERR_FILENO, message->buffer, strlen(message->buffer));
}

static void explain_failure(long error) {
    struct text message = message_start("cannot write a profile to ");
    text_add(&message, record_place.folder);
    text_add(&message, ": ");
    text_add(&message, strerrordesc_np((int)-error));
    if (record_place.file[0]) {
        text_add(&message, "; the calls are kept, see: callprof report ");
        text_add_quoted(&message, record_place.file);
    } else {
        text_add(&message, "; this process's calls are lost");
    }
    message_show(&message);
}

// The program is done with the limits that it lowered.
static void lift_limits(void) {
    for (int resource = 0; resource < RLIMIT_NLIMITS; resource++) {
        struct rlimit limit = {0};
        if (resource == RLIMIT_STACK || KERNEL(prlimit64, 0, resource, NULL, &limit) < 0) continue;
        limit.rlim_cur = limit.rlim_max;
        KERNEL(prlimit64, 0, resource, &limit);
    }
}

static bool limit_allows(int resource, uint64_t size) {
    struct rlimit limit = {0};
    return KERNEL(prlimit64, 0, resource, NULL, &limit) == 0 && limit.rlim_cur >= size;
}

// A seccomp filter that the program installed may well answer exec by killing it.
static bool exec_is_safe(void) {
    return !seccomp_has_tightened() && limit_allows(RLIMIT_AS, HELPER_MEMORY_SIZE) &&
           limit_allows(RLIMIT_DATA, HELPER_MEMORY_SIZE) &&
           limit_allows(RLIMIT_STACK, HELPER_STACK_SIZE);
}

static const char *beside_library(char *buffer, const char *relative) {
    module_file_path_at((uintptr_t)shutdown_at_exit, buffer);
    struct text path = {.buffer = buffer, .size = RECORD_PATH_SIZE, .length = strlen(buffer)};
    while (path.length && buffer[path.length - 1] != '/') path.length--;
    text_add(&path, relative);
    return buffer;
}

// Returns only if there is no helper to become.
static void exec_helper(int status, const char *advice) {
    static const struct {
        const char *helper, *command;
    } layouts[] = {
        {"callprof-exit", "callprof"},                    // in the build folder
        {"../libexec/callprof-exit", "../bin/callprof"},  // installed
    };
    static char helper[RECORD_PATH_SIZE];
    static char command[RECORD_PATH_SIZE];
    char digits[8];
    struct text status_text = text_start(digits, sizeof digits);
    text_add_number(&status_text, status, 10);

    const char *arguments[10] = {helper, digits, advice, command, "finish"};
    const char **next = &arguments[5];
    if (settings.quiet) *next++ = "--quiet";
    if (settings.decimal_comma) *next++ = "--decimal-comma";
    *next = record_place.folder;

    if (!standard_error_is_unchanged()) KERNEL(fcntl, STDERR_FILENO, F_SETFD, FD_CLOEXEC);
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        beside_library(command, layouts[i].command);
        KERNEL(execve, beside_library(helper, layouts[i].helper), arguments, settings.environment);
    }
}

static void finish_profile(int status) {
    if (settings.unknown_clock) {
        struct text message = message_start(
            "CALLPROF_CLOCK takes wall, cpu or monotonic (sampled needs `callprof run`); "
            "these are wall times");
        message_show(&message);
    }
    struct text advice =
        message_start("the profile is unfinished; finish it with: callprof report ");
    text_add_quoted(&advice, record_place.folder);
    if (exec_is_safe()) exec_helper(status, advice.buffer);
    message_show(&advice);
}

static void note_ending(int status) {
    threads_note_exit();
    record->latest = clock_moment();
    record->status = status;
    PUBLISH(record->ending, RECORD_EXITED);
}

void shutdown_at_exit(int status, void *unused) {
    (void)unused;
    if (LOAD(control.mode) == MODE_CLOSED && !process_has_failed()) return;
    record_notice_intruder();
    if (KERNEL(getpid) != process.pid) return;  // a vfork child, whose parent still needs all this
    // This is what exit does next. Unlike fflush(NULL), it waits for no thread that holds a stream.
    fcloseall();
    // Never left: a timer would outlive exec and kill the helper, and our write may raise SIGPIPE.
    guard_enter();
    LOCK();
    status &= 0xff;
    if (record) note_ending(status);
    bool had_file = record_place.file[0];
    if (!had_file || !settings_under_run()) lift_limits();
    long error = record ? record_place_save(process.pid) : process.error;

    if (settings_under_run()) {
        if (!had_file && !error) board_report_recorded();
    } else if (error || record_place.folder_error) {
        explain_failure(error ? error : record_place.folder_error);
    } else {
        finish_profile(status);
    }
}
