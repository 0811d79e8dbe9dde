// Draws and wipes the progress line, with no escape sequence, so that any terminal can show it.
#include "report/commands/progress.h"

#include "report/formats/terminal.h"

static int shown_width;

void progress_show(guint done, guint total) {
    size_t width = terminal_for(stderr).width;
    if (width == 0 || total < 2) return;
    g_autofree char *line = g_strdup_printf("callprof: reading profile %u of %u", done + 1, total);
    // A line that wrapped could not be taken back.
    shown_width = (int)MIN(strlen(line), width - 1);
    fprintf(stderr, "\r%.*s", shown_width, line);
}

void progress_hide(void) {
    if (shown_width > 0) fprintf(stderr, "\r%*s\r", shown_width, "");
    shown_width = 0;
}
