// What the user asked for, and the facts of the process's start, noted before it can change them.
#ifndef CALLPROF_SETTINGS_H
#define CALLPROF_SETTINGS_H

#include <sys/stat.h>

#include "preload/shared/record_layout.h"

struct settings {
    enum record_clock clock;
    bool unknown_clock;  // CALLPROF_CLOCK was not understood, or needs `callprof run`
    bool throttle, only, no_waits, no_shortcuts;
    bool quiet, decimal_comma;
    int32_t rank;
    // Absolute. Under `callprof run` it holds the records; otherwise, a folder for each process.
    char folder[RECORD_PATH_SIZE];
    char board_path[RECORD_PATH_SIZE];  // empty with a bare preload
    char start_folder[RECORD_PATH_SIZE];
    char program[64];
    char command[sizeof((struct record_header *)0)->command];
    uint32_t command_size;
    char **environment;
    struct stat standard_error;
};

extern struct settings settings __attribute__((visibility("hidden")));

void settings_read(char **arguments, char **environment);

static inline bool settings_under_run(void) {
    return settings.board_path[0] != '\0';
}

// Whether any function can be throttled.
static inline bool settings_may_throttle(void) {
    return settings.throttle || settings.only;
}

#endif
