// Reads the settings from the environment. This runs before libc's constructor, so no getenv.
#include "preload/process/settings.h"

#include "preload/shared/board_layout.h"
#include "preload/shared/setting_words.h"
#include "preload/system/kernel.h"
#include "preload/system/text.h"

struct settings settings;

// The value of a variable; empty when it is not set.
static const char *variable(const char *name) {
    for (char **entry = settings.environment; *entry; entry++) {
        const char *rest = text_after(*entry, name);
        if (rest && *rest == '=') return rest + 1;
    }
    return "";
}

static void read_clock(void) {
    const char *value = variable("CALLPROF_CLOCK");
    if (setting_says(value, "cpu")) {
        settings.clock = RECORD_CLOCK_CPU;
    } else if (setting_says(value, "monotonic")) {
        settings.clock = RECORD_CLOCK_MONOTONIC;
    } else if (setting_says(value, "sampled") && settings_under_run()) {
        settings.clock = RECORD_CLOCK_SAMPLED;
    } else if (setting_says(value, "fast") && settings_under_run()) {
        settings.clock = RECORD_CLOCK_FAST;
    } else {
        settings.unknown_clock = !setting_says(value, "") && !setting_says(value, "wall");
    }
}

static int32_t read_rank(void) {
    static const char *const names[] = {RANK_VARIABLES};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *digit = variable(names[i]);
        if (!*digit) continue;
        int32_t rank = 0;
        for (; *digit >= '0' && *digit <= '9' && rank < INT32_MAX / 10; digit++) {
            rank = rank * 10 + (*digit - '0');
        }
        if (!*digit) return rank;
    }
    return -1;
}

static void read_folders(void) {
    KERNEL(getcwd, settings.start_folder, sizeof settings.start_folder);
    struct text board = text_start(settings.board_path, sizeof settings.board_path);
    text_add(&board, variable(BOARD_VARIABLE));

    const char *chosen = variable(settings_under_run() ? RECORDS_VARIABLE : "CALLPROF_DIR");
    struct text folder = text_start(settings.folder, sizeof settings.folder);
    if (*chosen != '/') text_add(&folder, *settings.start_folder ? settings.start_folder : ".");
    if (*chosen && *chosen != '/') text_add_char(&folder, '/');
    text_add(&folder, chosen);
}

static void read_command(char **arguments) {
    const char *name = arguments[0] ? arguments[0] : "";
    for (const char *letter = name; *letter; letter++) {
        if (*letter == '/') name = letter + 1;
    }
    struct text program = text_start(settings.program, sizeof settings.program);
    text_add(&program, name);

    struct text command = text_start(settings.command, sizeof settings.command);
    for (; *arguments && text_fits(&command); arguments++) {
        text_add(&command, *arguments);
        text_add_char(&command, '\0');
    }
    settings.command_size = text_fits(&command) ? command.length : command.size;
}

void settings_read(char **arguments, char **environment) {
    static char *nothing[] = {NULL};
    settings.environment = environment ? environment : nothing;
    read_folders();
    read_clock();
    read_command(arguments ? arguments : nothing);
    settings.throttle =
        setting_is_on(variable("CALLPROF_THROTTLE")) && settings.clock != RECORD_CLOCK_FAST;
    settings.no_waits = setting_is_on(variable("CALLPROF_NO_WAITS"));
    settings.no_shortcuts = setting_is_on(variable("CALLPROF_NO_SHORTCUTS"));
    settings.quiet = setting_is_on(variable("CALLPROF_QUIET"));
    settings.decimal_comma = setting_is_on(variable("CALLPROF_DECIMAL_COMMA"));
    settings.rank = read_rank();
    KERNEL(fstat, 2, &settings.standard_error);
}
