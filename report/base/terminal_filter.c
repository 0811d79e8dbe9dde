// A stream that cleans each line before a terminal gets it.
#include "report/base/terminal_filter.h"

#include <unistd.h>

#include "report/base/terminal.h"

struct filter {
    FILE *out;
    GString *line;  // held back, so that no character is cleaned in two halves
};

static void pass_line(struct filter *filter) {
    g_autofree char *clean = terminal_clean(filter->line->str);
    fputs(clean, filter->out);
    g_string_truncate(filter->line, 0);
}

static ssize_t take_bytes(void *cookie, const char *bytes, size_t size) {
    struct filter *filter = cookie;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '\n' || bytes[i] == '\t') {
            pass_line(filter);
            fputc(bytes[i], filter->out);
        } else {
            g_string_append_c(filter->line, bytes[i]);
        }
    }
    return (ssize_t)size;
}

static int finish(void *cookie) {
    struct filter *filter = cookie;
    pass_line(filter);
    g_string_free(filter->line, TRUE);
    g_free(filter);
    return 0;
}

FILE *terminal_filter_open(FILE *out) {
    if (!isatty(fileno(out))) return out;
    struct filter *filter = g_new(struct filter, 1);
    *filter = (struct filter){out, g_string_new(NULL)};
    FILE *stream =
        fopencookie(filter, "w", (cookie_io_functions_t){.write = take_bytes, .close = finish});
    if (!stream) g_error("out of memory");
    return stream;
}

void terminal_filter_close(FILE *filter, FILE *out) {
    if (filter != out) fclose(filter);
}
