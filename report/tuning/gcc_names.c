// Works out what gcc calls a function, and which part of that can stand in a list of flags.
#include "report/tuning/gcc_names.h"

#include <string.h>

// A shorter piece of a name would take too many functions that the profile does not show.
enum { SHORTEST_FRAGMENT = 4 };

// None of these means anything inside a word to a shell, Make, CMake, Ninja or gcc's lists.
static bool is_safe(gunichar character) {
    return g_unichar_isalnum(character) ||
           (character > 0 && character < 0x80 && strchr("_:~.+-=/", (int)character));
}

// In bytes.
static size_t safe_length(const char *text) {
    const char *end = text;
    while (is_safe(g_utf8_get_char(end))) end = g_utf8_next_char(end);
    return (size_t)(end - text);
}

static bool is_cpp(const struct function *function) {
    return !g_str_equal(function->func, function->signature);
}

static bool is_operator(const char *name) {
    if (!g_str_has_prefix(name, "operator")) return false;
    char next = name[strlen("operator")];
    return next && next != '_' && !g_ascii_isalnum(next);
}

// What follows the last qualifier. The type in `operator std::string` is not split.
static const char *own_name(const char *func) {
    for (const char *colons; (colons = strstr(func, "::")); func = colons + 2) {
        if (is_operator(func) && func[strlen("operator")] == ' ') break;
    }
    return func;
}

static const char *find_parameters(const char *signature) {
    int depth = 0;
    for (const char *at = strrchr(signature, ')'); at && at > signature; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) return at;
    }
    return signature + strlen(signature);
}

// The name begins after the last space that stands outside all brackets and before any operator.
static const char *skip_return_type(const char *signature, const char *parameters) {
    const char *name = signature;
    int depth = 0;
    for (const char *at = signature; at < parameters; at++) {
        if (depth == 0 && is_operator(at)) break;
        depth += (strchr("<({[", *at) != NULL) - (strchr(">)}]", *at) != NULL);
        // A local class or lambda can follow a qualified host: `Box::get() const::{lambda()#1}`.
        if (depth == 0 && *at == ' ' && !g_str_has_prefix(at, " const::")) name = at + 1;
    }
    return name;
}

char *gcc_name(const struct function *function) {
    if (!is_cpp(function)) {
        // Without Fortran's module and host, and without the suffix of a variant (`sum.avx2`).
        const char *name = own_name(function->func);
        return g_strndup(name, strcspn(name, "."));
    }
    const char *parameters = find_parameters(function->signature);
    const char *name = skip_return_type(function->signature, parameters);
    return g_strndup(name, (size_t)(parameters - name));
}

static char *longest_fragment(const char *name) {
    const char *best = name;
    size_t best_length = 0;
    for (const char *at = name; *at;) {
        size_t length = safe_length(at);
        if (length > best_length) {
            best = at;
            best_length = length;
        }
        at = length ? at + length : g_utf8_next_char(at);
    }
    return best_length >= SHORTEST_FRAGMENT ? g_strndup(best, best_length) : NULL;
}

// The longest safe tail of `func` that gcc's name holds too. It begins after the last qualifier
// that has template arguments, or that gcc spells differently, such as an unnamed namespace.
static const char *longest_plain_tail(const char *func, const char *name) {
    for (const char *tail = func; tail; tail = strstr(tail + 1, "::")) {
        if (safe_length(tail) == strlen(tail) && strstr(name, tail)) return tail;
    }
    return NULL;
}

char *gcc_name_pattern(const struct function *function) {
    if (!*function->func || strstr(function->func, "+0x")) return NULL;
    g_autofree char *name = gcc_name(function);
    const char *func = is_cpp(function) ? function->func : name;
    const char *own = own_name(func);
    size_t length = safe_length(own);
    // The \xNN that stands for a stray byte is not in the source, so nothing after it is used.
    if (own[length] && !is_operator(own)) {
        g_autofree char *spelled = g_strndup(own, strcspn(own, "\\"));
        return longest_fragment(spelled);
    }
    if (length == 0) return NULL;
    g_autofree char *safe_part = g_strndup(func, (size_t)(own - func) + length);
    const char *tail = longest_plain_tail(safe_part, name);
    // This would take every operator and lambda of the program.
    if (!tail || (own[length] && g_str_equal(tail + strspn(tail, ":"), "operator"))) return NULL;
    return g_strdup(tail);
}

char *gcc_file_pattern(const struct function *function) {
    // gcc sees a path as the command line or the #include spelled it, so folders may be missing.
    const char *slash = strrchr(function->file, '/');
    return longest_fragment(slash ? slash + 1 : function->file);
}

static bool holds_cpp_library(const char *folder) {
    g_autofree char *gnu = g_build_filename(folder, "bits", "stl_algobase.h", NULL);
    g_autofree char *llvm = g_build_filename(folder, "__config", NULL);
    return g_file_test(gnu, G_FILE_TEST_EXISTS) || g_file_test(llvm, G_FILE_TEST_EXISTS);
}

// gcc spells its own folders with `..`, so only the end of one is sure to be in what it matches.
static char *folder_pattern(const char *folder) {
    const char *tail = strrchr(folder, '/');
    const char *longer = memrchr(folder, '/', (size_t)(tail - folder));
    if (longer && !strstr(tail, "++")) tail = longer;
    return safe_length(tail) == strlen(tail) ? g_strconcat(tail, "/", NULL) : NULL;
}

// For a compiler that was configured to keep its headers anywhere. They must be on this machine.
static char *find_cpp_library(const char *file) {
    if (!g_path_is_absolute(file)) return NULL;
    g_autofree char *folder = g_strdup(file);
    for (char *slash; (slash = strrchr(folder, '/')) != folder;) {
        *slash = '\0';
        if (holds_cpp_library(folder)) return folder_pattern(folder);
    }
    return NULL;
}

char *gcc_standard_folder(const struct function *function) {
    if (!*function->file) {
        // Inlined from a header, but the address is that of the copy in the stripped library.
        bool is_standard = g_str_has_prefix(function->func, "std::") ||
                           g_str_has_prefix(function->func, "__gnu_cxx::");
        return is_standard ? g_strdup("/include/c++/") : NULL;
    }
    // The C++ library, its part for one target, the same inside gcc's own folder (conda, Gentoo),
    // and the C library's inline functions, also in a system root.
    static GRegex *folders;
    if (!folders) {
        folders = g_regex_new(
            "/include/([a-z0-9_-]+/)?c\\+\\+/(v1|[0-9][0-9.]*)/|"
            "/gcc/[^/]+/[0-9][0-9.]*\\K/include/(c\\+\\+|g\\+\\+-v[0-9.]+)/|"
            "/usr/include/([a-z0-9_]+-linux-[a-z0-9_]+/)?bits/",
            G_REGEX_OPTIMIZE, 0, NULL);
    }
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(folders, function->file, 0, &match)) return g_match_info_fetch(match, 0);
    return is_cpp(function) ? find_cpp_library(function->file) : NULL;
}
