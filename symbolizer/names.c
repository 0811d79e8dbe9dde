// Removes what compilers and linkers add to a name, and decodes the rest.
#include "symbolizer/names.h"

#include <glib.h>

#include "symbolizer/demangle.h"
#include "symbolizer/fortran_names.h"
#include "symbolizer/short_name.h"

// Suffixes that mark a copy or a piece of the same source function. Others, such as OpenMP's
// `._omp_fn.0`, mark code that the reader should tell apart from it, and are kept.
static bool is_copy_suffix(const char *word) {
    static const char *const words[] = {"lto_priv", "constprop",   "isra",       "part",
                                        "cold",     "llvm",        "localalias", "__uniq",
                                        "clone",    "specialized", "cfi",        NULL};
    return g_strv_contains(words, word);
}

// A number tells copies or nested functions apart, unless it counts OpenMP regions.
static bool is_copy_number(const char *name, const char *dot) {
    static const char region[] = "._omp_fn";
    size_t length = strlen(region);
    if ((size_t)(dot - name) >= length && memcmp(dot - length, region, length) == 0) return false;
    return dot[1] && dot[1 + strspn(dot + 1, G_CSET_DIGITS)] == '\0';
}

static char *without_suffixes(const char *symbol) {
    size_t length = 1 + strcspn(symbol + 1, "@");
    char *name = g_strndup(symbol, length);
    for (char *dot = NULL; (dot = memrchr(name, '.', length)) && dot != name;) {
        length = dot - name;
        if (!is_copy_number(name, dot) && !is_copy_suffix(dot + 1)) break;
        *dot = '\0';
    }
    return name;
}

// The short form has no place for a suffix that the full one shows as `[clone .avx2]`.
static char *short_form(const char *name, const char *signature) {
    g_autofree char *bare = demangle(name, false);
    if (!bare) return NULL;
    g_autofree char *shortened = short_name(bare);
    if (!*shortened) return NULL;
    bool has_suffix = signature && strstr(signature, " [clone .");
    return g_strconcat(shortened, has_suffix ? strchr(name, '.') : NULL, NULL);
}

struct names names_from_symbol(const char *symbol) {
    g_autofree char *name = *symbol ? without_suffixes(symbol) : g_strdup("");
    char *procedure = fortran_module_procedure(name);
    if (procedure) return (struct names){procedure, g_strdup(procedure)};
    char *signature = demangle(name, true);
    char *func = short_form(name, signature);
    return (struct names){func ? func : g_strdup(name), signature ? signature : g_strdup(name)};
}

bool names_is_fragment(const char *symbol) {
    return strstr(symbol, ".cold.") || g_str_has_suffix(symbol, ".cold") ||
           strstr(symbol, ".part.");
}
