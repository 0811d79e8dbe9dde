// Makes any bytes into valid UTF-8.
#include "symbolizer/valid_text.h"

#include <glib.h>

char *text_make_valid(const char *text) {
    GString *valid = g_string_new(NULL);
    const char *bad_byte = NULL;
    while (!g_utf8_validate(text, -1, &bad_byte)) {
        g_string_append_len(valid, text, bad_byte - text);
        g_string_append_printf(valid, "\\x%02x", (unsigned char)*bad_byte);
        text = bad_byte + 1;
    }
    return g_string_free(g_string_append(valid, text), FALSE);
}
