// Cleans, measures, shortens and wraps text for a terminal.
#include "report/base/terminal.h"

#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "symbolizer/valid_text.h"

enum { USUAL_WIDTH = 80 };

struct terminal terminal_for(FILE *out) {
    struct terminal terminal = {.out = out};
    if (!isatty(fileno(out))) return terminal;
    struct winsize size = {0};
    ioctl(fileno(out), TIOCGWINSZ, &size);
    terminal.width = size.ws_col ? size.ws_col : USUAL_WIDTH;
    const char *no_color = g_getenv("NO_COLOR");
    terminal.styled = !(no_color && *no_color) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return terminal;
}

// Format characters are among these because some reverse the text that follows them.
static bool is_control(gunichar character) {
    GUnicodeType type = g_unichar_type(character);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
           type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *terminal_clean(const char *text) {
    char *clean = text_make_valid(text);
    char *end = clean;
    for (const char *at = clean, *next = NULL; *at; at = next) {
        next = g_utf8_next_char(at);
        if (is_control(g_utf8_get_char(at))) continue;
        while (at < next) *end++ = *at++;
    }
    *end = '\0';
    return clean;
}

static size_t character_width(const char *at) {
    if (!(*at & 0x80)) return 1;
    gunichar character = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(character)) return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t terminal_text_width(const char *text) {
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) width += character_width(text);
    return width;
}

// The end of the longest start of `text` that fits in `width`.
static const char *end_of_fit(const char *text, size_t width) {
    for (; *text && character_width(text) <= width; text = g_utf8_next_char(text)) {
        width -= character_width(text);
    }
    return text;
}

char *terminal_shorten(const char *text, size_t width) {
    static const char gap[] = "..";
    if (terminal_text_width(text) <= width) return g_strdup(text);
    if (width <= strlen(gap)) return g_strndup(gap, width);
    // The end of a qualified name or a path says the most, so it gets the most room.
    size_t head_width = (width - strlen(gap)) / 3;
    size_t room = width - strlen(gap) - head_width;
    const char *tail = text + strlen(text);
    while (character_width(g_utf8_prev_char(tail)) <= room) {
        tail = g_utf8_prev_char(tail);
        room -= character_width(tail);
    }
    return g_strdup_printf("%.*s%s%s", (int)(end_of_fit(text, head_width) - text), text, gap, tail);
}

static const char *end_of_line(const char *text, size_t width) {
    const char *end = end_of_fit(text, MAX(width, 2));
    if (!*end) return end;
    const char *space = memrchr(text, ' ', end - text + 1);
    return space && space > text ? space : end;
}

void terminal_print(const struct terminal *terminal, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clean = terminal_clean(raw);
    const char *rest = clean;
    do {
        const char *end = end_of_line(rest, terminal->width ? terminal->width : SIZE_MAX);
        fprintf(terminal->out, "%.*s\n", (int)(end - rest), rest);
        rest = end + strspn(end, " ");
    } while (*rest);
}
