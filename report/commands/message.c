// Prints the command's messages.
#include "report/commands/message.h"

#include "report/base/output_file.h"
#include "report/base/terminal.h"
#include "report/commands/commands.h"
#include "report/commands/progress.h"
#include "report/model/doubts.h"

void message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clean = terminal_clean(g_strdelimit(text, "\n", ' '));
    progress_hide();
    fprintf(stderr, "callprof: %s\n", clean);
}

void message_warnings(const struct profile *profile) {
    g_autoptr(GArray) warnings = profile_all_warnings(profile);
    for (guint i = 0; i < warnings->len; i++) {
        message("warning: %s", warning_at(warnings, i)->message);
    }
}

int message_unusable(const GError *error) {
    message("%s", error->message);
    return STATUS_UNUSABLE;
}

int status_after_flush(int status) {
    g_autoptr(GError) error = NULL;
    return stream_finish(stdout, "standard output", &error) ? status : message_unusable(error);
}
