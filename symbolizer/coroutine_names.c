// Finds a coroutine's names in those of its parts.
#include "symbolizer/coroutine_names.h"

#include <glib.h>
#include <string.h>

GHashTable *coroutine_symbols(const struct symbol_table *table) {
    GHashTable *symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < table->functions->len; i++) {
        const char *name = g_array_index(table->functions, struct function_symbol, i).name;
        const char *suffix = strstr(name, ".resume");
        if (suffix) g_hash_table_add(symbols, g_strndup(name, suffix - name));
    }
    return symbols;
}

char *coroutine_of_func(const char *func) {
    static const char *const suffixes[] = {".Frame.actor", ".Frame.destroy", ".actor",
                                           ".resume",      ".destroy",       ".cleanup"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        if (g_str_has_suffix(func, suffixes[i]))
            return g_strndup(func, strlen(func) - strlen(suffixes[i]));
    }
    return NULL;
}

// Where the parameter list that `end` lies in begins, or NULL.
static const char *enclosing_list(const char *signature, const char *end) {
    for (int depth = 0; end > signature; end--) {
        depth += (end[-1] == ')') - (end[-1] == '(');
        if (depth < 0) return end;
    }
    return NULL;
}

// clang only adds ` [clone .resume]`. gcc's parts take the coroutine's frame, whose type is local
// to it: `worker(worker(int)::_Z6workeri.Frame*) [clone .actor]`.
char *coroutine_of_signature(const char *signature) {
    const char *frame_type = g_strrstr(signature, "::_Z");
    const char *list = frame_type ? enclosing_list(signature, frame_type) : NULL;
    if (list) return g_strndup(list, frame_type - list);
    const char *clone = strstr(signature, " [clone .");
    return clone ? g_strndup(signature, clone - signature) : g_strdup(signature);
}
