// Guards the file that -o names, and limits tables on a terminal.
#include "report/commands/destination.h"

#include "report/base/error.h"
#include "report/base/terminal.h"
#include "report/store/store.h"

// Text on a terminal stops here, so that the first rows stay on the screen.
enum { TERMINAL_ROWS = 30 };

// Every report can be made again from profile.db, but not the other way round.
static bool check_not_a_store(const char *path, GError **error) {
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) return true;
    g_auto(GStrv) files = store_read_files(path, NULL);
    return !files || fail(error, "will not replace %s, which is a profile, with a report", path);
}

struct output_file *destination_open(const char *path, GError **error) {
    return check_not_a_store(path, error) ? output_file_open(path, error) : NULL;
}

uint32_t destination_usual_rows(const struct output_file *file) {
    return terminal_for(file->stream).width > 0 ? TERMINAL_ROWS : 0;
}
