// Spells words as a shell needs them typed.
#include "report/base/shell_word.h"

#include <string.h>

#include "report/base/terminal.h"

char *shell_word(const char *text) {
    static const char harmless[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,/:@%";
    if (*text && text[strspn(text, harmless)] == '\0') return g_strdup(text);
    g_autofree char *clean = terminal_clean(text);
    if (g_str_equal(clean, text)) return g_shell_quote(text);
    GString *word = g_string_new("$'");
    for (; *text; text++) {
        if (strchr(harmless, *text)) {
            g_string_append_c(word, *text);
        } else {
            g_string_append_printf(word, "\\%03o", (unsigned char)*text);
        }
    }
    return g_string_free(g_string_append_c(word, '\''), FALSE);
}

char *shell_path(const char *path) {
    g_autofree char *operand = g_strconcat(*path == '-' ? "./" : "", path, NULL);
    return shell_word(operand);
}

static char *join(char *const *words, char *(*spell)(const char *text)) {
    GString *line = g_string_new("");
    for (; *words; words++) {
        g_autofree char *word = spell(*words);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", word);
    }
    return g_string_free(line, FALSE);
}

char *shell_words(char *const *words) {
    return join(words, shell_word);
}

char *shell_paths(char *const *paths) {
    return join(paths, shell_path);
}
