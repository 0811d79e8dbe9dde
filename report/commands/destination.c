// Guards the file that -o names, and limits tables on a terminal.
#include "report/commands/destination.h"

#include "preload/shared/record_layout.h"
#include "report/base/error.h"
#include "report/base/terminal.h"
#include "report/store/store.h"

// Text on a terminal stops here, so that the first rows stay on the screen.
enum { TERMINAL_ROWS = 30 };

static bool is_record(const char *path) {
    uint64_t magic = 0;
    FILE *file = fopen(path, "re");
    if (!file) return false;
    bool has_magic = fread(&magic, sizeof magic, 1, file) == 1 && magic == RECORD_MAGIC;
    fclose(file);
    return has_magic && g_str_has_suffix(path, RECORD_SUFFIX);
}

// Every report can be made again from a profile, but not the other way round.
static bool check_not_a_profile(const char *path, GError **error) {
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) return true;
    return !(store_is_at(path) || is_record(path)) ||
           fail(error, "will not replace %s, which is a profile, with a report", path);
}

struct output_file *destination_open(const char *path, GError **error) {
    return check_not_a_profile(path, error) ? output_file_open(path, error) : NULL;
}

uint32_t destination_usual_rows(const struct output_file *file) {
    return terminal_for(file->stream).width > 0 ? TERMINAL_ROWS : 0;
}
