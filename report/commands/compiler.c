// Tells compilers apart by the macros that they define.
#include "report/commands/compiler.h"

#include <string.h>

#include "report/base/error.h"

const char *compiler_default(void) {
    const char *named = g_getenv("CC");
    return named && *named ? named : "cc";
}

static GStrv split_command(const char *command, GError **error) {
    // A path with a space in it is one word, though the shell has already taken its quotes.
    g_autofree char *program = g_find_program_in_path(command);
    if (program) return g_strdupv((char *[]){program, NULL});
    GStrv words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL)) {
        fail(error, "'%s' is not a compiler's command; name one with --compiler", command);
    }
    return words;
}

static const char *const languages[] = {"c", "f95-cpp-input"};

// What the compiler prints for an empty file in `language`; NULL if it cannot run.
static char *compile_nothing(GStrv words, const char *flags, const char *language, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) flag_words = g_strsplit(flags, " ", -1);
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_addv(builder, (const char **)flag_words);
    g_strv_builder_add_many(builder, "-x", language, "/dev/null", NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GError) cause = NULL;
    char *output = NULL;
    if (!g_spawn_sync(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                      NULL, &output, NULL, NULL, &cause)) {
        fail(error, "cannot run the compiler '%s': %s; name one with --compiler", words[0],
             cause->code == G_SPAWN_ERROR_NOENT ? "it was not found" : cause->message);
    }
    return output;
}

bool compiler_identify(const char *command, enum compiler_family *family, GError **error) {
    g_auto(GStrv) words = split_command(command, error);
    if (!words) return false;
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        g_autofree char *macros = compile_nothing(words, "-E -dM", languages[i], error);
        if (!macros) return false;
        // clang defines __GNUC__ as well.
        bool is_clang = strstr(macros, "#define __clang__ ");
        if (is_clang || strstr(macros, "#define __GNUC__ ")) {
            *family = is_clang ? COMPILER_CLANG : COMPILER_GCC;
            return true;
        }
    }
    return fail(error, "'%s' does not answer as gcc, clang or gfortran do", command);
}

bool compiler_accepts(const char *command, const char *flags) {
    g_auto(GStrv) words = split_command(command, NULL);
    g_autofree char *to_assembly = g_strconcat(flags, " -S -o -", NULL);
    for (size_t i = 0; words && i < G_N_ELEMENTS(languages); i++) {
        // gcc stops at an option that it does not know, before it has written anything.
        g_autofree char *assembly = compile_nothing(words, to_assembly, languages[i], NULL);
        if (assembly && *assembly) return true;
    }
    return false;
}

const char *compiler_flags(enum compiler_family family) {
    // clang's plain form hooks inlined calls too, at great cost, and fails to link C++20 strings.
    return family == COMPILER_CLANG ? "-g -finstrument-functions-after-inlining"
                                    : "-g -finstrument-functions";
}
