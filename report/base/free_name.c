// Numbers a name that is taken.
#include "report/base/free_name.h"

#include "symbolizer/valid_text.h"

struct name_set {
    enum name_likeness likeness;
    char separator;
    GHashTable *taken;  // a name's key -> the last number given to a namesake of it, or 1
};

// Tries the bare name, then the numbers after `*number`, where it leaves the last one tried.
static char *search(const char *stem, char separator, const char *suffix, name_test *is_taken,
                    const void *context, guint *number) {
    char *name = g_strconcat(stem, suffix, NULL);
    while (is_taken(name, context)) {
        g_free(name);
        name = g_strdup_printf("%s%c%u%s", stem, separator, ++*number, suffix);
    }
    return name;
}

char *free_name(const char *stem, char separator, const char *suffix, name_test *is_taken,
                const void *context) {
    guint number = 1;
    return search(stem, separator, suffix, is_taken, context, &number);
}

struct name_set *name_set_new(enum name_likeness likeness, char separator) {
    struct name_set *set = g_new(struct name_set, 1);
    *set = (struct name_set){likeness, separator,
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return set;
}

void name_set_free(struct name_set *set) {
    g_hash_table_unref(set->taken);
    g_free(set);
}

// Equal for the names that the set does not tell apart.
static char *key_of(const struct name_set *set, const char *name) {
    if (set->likeness == NAMES_EXACT) return g_strdup(name);
    if (g_str_is_ascii(name)) return g_ascii_strdown(name, -1);
    g_autofree char *valid = text_make_valid(name);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFD);
}

static bool is_in_set(const char *name, const void *context) {
    const struct name_set *set = context;
    g_autofree char *key = key_of(set, name);
    return g_hash_table_contains(set->taken, key);
}

bool name_set_add(struct name_set *set, const char *name) {
    if (is_in_set(name, set)) return false;
    return g_hash_table_insert(set->taken, key_of(set, name), GUINT_TO_POINTER(1));
}

char *name_set_add_free(struct name_set *set, const char *stem, const char *suffix) {
    g_autofree char *bare = g_strconcat(stem, suffix, NULL);
    char *key = key_of(set, bare);
    guint number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(set->taken, key)), 1);
    char *name = search(stem, set->separator, suffix, is_in_set, set, &number);
    g_hash_table_insert(set->taken, key_of(set, name), GUINT_TO_POINTER(1));
    g_hash_table_insert(set->taken, key, GUINT_TO_POINTER(number));
    return name;
}
