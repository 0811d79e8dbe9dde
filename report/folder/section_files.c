// Turns section names, which can be any text, into safe and distinct file names.
#include "report/folder/section_files.h"

#include <string.h>

#include "report/base/csv_writer.h"

#define TABLE_PREFIX "profile-"

// With the prefix, a number and `.csv`, this stays within the 255 bytes of a file name.
enum { LONGEST_NAME = 230 };

// Besides separators and controls: what a folder shared with Windows refuses, and the marks that
// make a listing read backwards. The colon stays, for the sections of `--section geo::area`.
static bool is_unfit(gunichar character) {
    if (character < 0x80 && strchr("/\\\"*<>?|", (int)character)) return true;
    return g_unichar_iscntrl(character) || (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

// The prefix is what makes `..`, a leading dot or dash, and the empty name harmless.
static char *table_stem(const char *name) {
    GString *stem = g_string_new(TABLE_PREFIX);
    const char *end = name + utf8_prefix_length(name, LONGEST_NAME);
    for (; name < end; name = g_utf8_next_char(name)) {
        gunichar character = g_utf8_get_char(name);
        g_string_append_unichar(stem, is_unfit(character) ? '_' : character);
    }
    return g_string_free(stem, FALSE);
}

// The same for names that differ only in letter case, or in how their accents are encoded.
static char *fold(const char *file) {
    if (g_str_is_ascii(file)) return g_ascii_strdown(file, -1);
    g_autofree char *valid = text_make_valid(file);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFD);
}

// `taken` maps each folded file name to the last number given to a namesake of it, which keeps ten
// thousand namesakes from being quadratic. Returns false if `file` is in it already.
static bool take(GHashTable *taken, const char *file) {
    g_autofree char *key = fold(file);
    if (g_hash_table_contains(taken, key)) return false;
    return g_hash_table_insert(taken, g_steal_pointer(&key), GUINT_TO_POINTER(1));
}

static char *take_unnumbered(GHashTable *taken, const char *stem) {
    g_autofree char *file = g_strconcat(stem, ".csv", NULL);
    return take(taken, file) ? g_steal_pointer(&file) : NULL;
}

static char *take_first_free(GHashTable *taken, const char *stem) {
    char *file = g_strconcat(stem, ".csv", NULL);
    char *key = fold(file);
    guint number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(taken, key)), 1);
    while (!take(taken, file)) {
        g_free(file);
        file = g_strdup_printf("%s~%u.csv", stem, ++number);
    }
    g_hash_table_insert(taken, key, GUINT_TO_POINTER(number));
    return file;
}

GStrv section_files_choose(const struct profile *profile, const GPtrArray *foreign) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < foreign->len; i++) take(taken, foreign->pdata[i]);
    guint count = profile->sections->len;
    GStrv files = g_new0(char *, count + 2);
    g_autoptr(GPtrArray) stems = g_ptr_array_new_with_free_func(g_free);
    // Unchanged names choose first, so that `a/b` never displaces a section called `a_b`.
    for (guint i = 0; i < count; i++) {
        const char *name = profile_section(profile, i)->name;
        char *stem = table_stem(name);
        g_ptr_array_add(stems, stem);
        if (g_str_equal(stem + strlen(TABLE_PREFIX), name)) files[i] = take_unnumbered(taken, stem);
    }
    for (guint i = 0; i < count; i++) {
        if (!files[i]) files[i] = take_first_free(taken, stems->pdata[i]);
    }
    files[count] = take_first_free(taken, SECTION_LIST_STEM);
    return files;
}
