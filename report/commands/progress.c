// Draws and wipes the progress line, with no escape sequence, so that any terminal can show it.
#include "report/commands/progress.h"

#include <inttypes.h>

#include "report/base/terminal.h"

enum { BAR_WIDTH = 20 };

static int shown_width;

static void draw(const char *text) {
    size_t width = terminal_for(stderr).width;
    if (width == 0) return;
    g_autofree char *clean = terminal_clean(text);
    // A line that wrapped could not be taken back.
    g_autofree char *line = terminal_shorten(clean, width - 1);
    int line_width = (int)terminal_text_width(line);
    shown_width = MAX(shown_width, line_width);
    fprintf(stderr, "\r%s%*s", line, shown_width - line_width, "");
}

void progress_show(guint done, guint total) {
    g_autofree char *line = g_strdup_printf("callprof: reading profile %u of %u", done + 1, total);
    if (total > 1) draw(line);
}

void progress_show_bar(uint64_t done, uint64_t total, const char *name) {
    g_autofree char *filled = g_strnfill(BAR_WIDTH * done / total, '#');
    g_autofree char *line = g_strdup_printf("[%-*s] %" PRIu64 "/%" PRIu64 " %s", BAR_WIDTH, filled,
                                            done + 1, total, name);
    draw(line);
}

void progress_hide(void) {
    if (shown_width > 0) fprintf(stderr, "\r%*s\r", shown_width, "");
    shown_width = 0;
}
