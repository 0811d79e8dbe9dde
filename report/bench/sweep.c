// Parses -L, counts through the combinations, and replaces placeholders.
#include "report/bench/sweep.h"

#include <string.h>

#include "report/base/error.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"

static struct parameter *parameter_at(const GArray *sweep, guint index) {
    return &g_array_index(sweep, struct parameter, index);
}

static void parameter_clear(void *element) {
    struct parameter *parameter = element;
    g_free(parameter->name);
    g_strfreev(parameter->values);
}

// The length of the name at `text`. None starts with a digit, so `a{2}` stays a regular expression.
static size_t name_length(const char *text) {
    return g_ascii_isalpha(*text) || *text == '_' ? strspn(text, NAME_CHARACTERS) : 0;
}

static bool find_parameter(const GArray *sweep, const char *name, guint *index) {
    for (*index = 0; *index < sweep->len; ++*index) {
        if (g_str_equal(parameter_at(sweep, *index)->name, name)) return true;
    }
    return false;
}

static bool trim_values(struct parameter *parameter, GError **error) {
    if (!parameter->values[0]) return fail(error, "-L %s has no values", parameter->name);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **value = parameter->values; *value; value++) {
        if (!*g_strstrip(*value)) {
            return fail(error, "-L %s has an empty value; write the list as one word, V1,V2",
                        parameter->name);
        }
        if (!g_hash_table_add(seen, *value)) {
            return fail(error, "-L %s has the value '%s' twice", parameter->name, *value);
        }
    }
    return true;
}

static bool add_parameter(GArray *sweep, const char *list, GError **error) {
    size_t length = name_length(list);
    if (length == 0 || list[length] != '=') {
        return fail(error, "-L needs a name of letters, digits, _ and -, not '%.*s'",
                    (int)strcspn(list, "="), list);
    }
    g_autofree char *name = g_strndup(list, length);
    guint earlier = 0;
    if (find_parameter(sweep, name, &earlier)) return fail(error, "-L %s is given twice", name);
    guint64 size = sweep_size(sweep);
    struct parameter parameter = {.name = g_steal_pointer(&name),
                                  .values = g_strsplit(list + length + 1, ",", -1)};
    g_array_append_val(sweep, parameter);
    if (size * g_strv_length(parameter.values) > MOST_SETTINGS) {
        return fail(error, "the -L lists make more than %d combinations", MOST_SETTINGS);
    }
    return trim_values(&parameter, error);
}

GArray *sweep_parse(char *const *lists, GError **error) {
    g_autoptr(GArray) sweep = g_array_new(FALSE, FALSE, sizeof(struct parameter));
    g_array_set_clear_func(sweep, parameter_clear);
    for (; lists && *lists; lists++) {
        if (!add_parameter(sweep, *lists, error)) return NULL;
    }
    return g_steal_pointer(&sweep);
}

// The combinations of the parameters from `first` on.
static guint size_from(const GArray *sweep, guint first) {
    guint size = 1;
    for (guint i = first; i < sweep->len; i++)
        size *= g_strv_length(parameter_at(sweep, i)->values);
    return size;
}

guint sweep_size(const GArray *sweep) {
    return size_from(sweep, 0);
}

guint sweep_pivot_width(const GArray *sweep) {
    return sweep->len == 2 ? size_from(sweep, 1) : 0;
}

static const char *value_in(const GArray *sweep, guint combination, guint parameter) {
    char **values = parameter_at(sweep, parameter)->values;
    return values[combination / size_from(sweep, parameter + 1) % g_strv_length(values)];
}

GStrv sweep_setting(const GArray *sweep, guint index) {
    GStrv setting = g_new0(char *, sweep->len + 1);
    for (guint i = 0; i < sweep->len; i++) {
        setting[i] =
            g_strconcat(parameter_at(sweep, i)->name, "=", value_in(sweep, index, i), NULL);
    }
    return setting;
}

// The NAME of a `{NAME}` that starts at `text`, or NULL.
static char *placeholder_at(const char *text) {
    size_t length = *text == '{' ? name_length(text + 1) : 0;
    return length > 0 && text[length + 1] == '}' ? g_strndup(text + 1, length) : NULL;
}

static char *fill_word(GArray *sweep, guint index, const char *word, GError **error) {
    g_autoptr(GString) filled = g_string_new(NULL);
    for (const char *at = word; *at;) {
        g_autofree char *name = placeholder_at(at);
        g_autofree char *escaped = *at == '{' ? placeholder_at(at + 1) : NULL;
        guint parameter = 0;
        if (escaped && at[strlen(escaped) + 3] == '}') {
            g_string_append_printf(filled, "{%s}", escaped);
            at += strlen(escaped) + 4;
        } else if (name && find_parameter(sweep, name, &parameter)) {
            parameter_at(sweep, parameter)->used = true;
            g_string_append(filled, value_in(sweep, index, parameter));
            at += strlen(name) + 2;
        } else if (name && (at == word || at[-1] != '$')) {
            fail(error, "no -L gives values for {%s}; if it is plain text, write {{%s}}", name,
                 name);
            return NULL;
        } else {
            g_string_append_c(filled, *at++);
        }
    }
    return g_strdup(filled->str);
}

GStrv sweep_fill(GArray *sweep, guint index, char *const *words, GError **error) {
    if (sweep->len == 0) return g_strdupv((char **)words);
    g_auto(GStrv) filled = g_new0(char *, g_strv_length((char **)words) + 1);
    for (size_t i = 0; words[i]; i++) {
        filled[i] = fill_word(sweep, index, words[i], error);
        if (!filled[i]) return NULL;
    }
    return g_steal_pointer(&filled);
}

bool sweep_check_used(const GArray *sweep, GError **error) {
    for (guint i = 0; i < sweep->len; i++) {
        const char *name = parameter_at(sweep, i)->name;
        if (!parameter_at(sweep, i)->used) {
            return fail(error, "-L %s changes nothing, as no command holds {%s}", name, name);
        }
    }
    return true;
}
