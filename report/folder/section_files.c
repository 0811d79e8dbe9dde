// Turns section names, which can be any text, into safe and distinct file names.
#include "report/folder/section_files.h"

#include <string.h>

#include "report/base/csv_writer.h"
#include "report/base/free_name.h"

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

static char *take_unnumbered(struct name_set *taken, const char *stem) {
    g_autofree char *file = g_strconcat(stem, ".csv", NULL);
    return name_set_add(taken, file) ? g_steal_pointer(&file) : NULL;
}

GStrv section_files_choose(const struct profile *profile, const GPtrArray *foreign) {
    g_autoptr(NameSet) taken = name_set_new(NAMES_OF_FILES, '~');
    for (guint i = 0; i < foreign->len; i++) name_set_add(taken, foreign->pdata[i]);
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
        if (!files[i]) files[i] = name_set_add_free(taken, stems->pdata[i], ".csv");
    }
    files[count] = name_set_add_free(taken, SECTION_LIST_STEM, ".csv");
    return files;
}
