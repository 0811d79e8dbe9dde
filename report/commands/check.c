// `callprof check`: shows whether a binary and its libraries are ready to be profiled.
#include <string.h>

#include "report/base/error.h"
#include "report/base/grid.h"
#include "report/base/shell_word.h"
#include "report/binary/readiness.h"
#include "report/commands/commands.h"
#include "report/commands/environment.h"
#include "report/commands/message.h"
#include "report/commands/options.h"

static const struct usage usage = {
    .name = "check",
    .operands = "BINARY",
    .summary =
        "Shows whether a program, and each library that it links, is instrumented and has\n"
        "debug information, and what to do if not. It runs nothing. Exits 0 when there is\n"
        "something to profile, and 1 when there is not.",
    .examples =
        "  callprof check ./app\n"
        "  LD_LIBRARY_PATH=build/lib callprof check build/libplugin.so\n",
};

// A bare name is a file in the current folder, or else a program on PATH.
static char *find_binary(const char *name, GError **error) {
    if (strchr(name, '/')) return g_strdup(name);
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR)) return g_strconcat("./", name, NULL);
    char *path = g_find_program_in_path(name);
    if (path) return path;
    if (g_file_test(name, G_FILE_TEST_EXISTS)) return g_strdup(name);
    fail(error, "there is no '%s' in this folder or on PATH", name);
    return NULL;
}

static void add_file(struct grid *grid, const struct checked_file *checked) {
    const struct dependency *dependency = checked->dependency;
    grid_add(grid, dependency->name);
    if (!dependency->file) {
        grid_add(grid, "missing");
        grid_add(grid, "-");
        grid_add(grid, "");
        return;
    }
    const char *no_hooks = dependency_is_system(dependency) ? "no (system)" : "no";
    if (dependency->file->is_bytecode) no_hooks = "unknown";
    const char *some_hooks = checked->has_plain_parts ? "partly" : "yes";
    grid_add(grid, checked->instrumented ? some_hooks : no_hooks);
    grid_add(grid, checked->has_debug_info ? "yes" : "no");
    grid_add(grid, dependency->file->real_path);
}

static void print_files(const struct terminal *terminal, const GArray *files) {
    static const struct grid_column columns[] = {{"file", GRID_NAME},
                                                 {"instrumented", GRID_NAME},
                                                 {"debug info", GRID_NAME},
                                                 {"path", GRID_DETAIL}};
    g_autoptr(Grid) grid = grid_new(columns, G_N_ELEMENTS(columns));
    // The user's own files come first.
    for (int system = 0; system <= 1; system++) {
        for (guint i = 0; i < files->len; i++) {
            const struct checked_file *checked = &g_array_index(files, struct checked_file, i);
            if (dependency_is_system(checked->dependency) == system) add_file(grid, checked);
        }
    }
    grid_print(grid, terminal);
    fputc('\n', terminal->out);
}

static void print_sentences(const struct terminal *terminal, const GPtrArray *sentences) {
    for (guint i = 0; i < sentences->len; i++) {
        terminal_print(terminal, "%s", (const char *)sentences->pdata[i]);
    }
}

static int print_verdict(const struct terminal *terminal, const struct readiness *readiness) {
    const struct inspection *binary =
        ((struct dependency *)readiness->dependencies->pdata[0])->file;
    if (readiness->obstacles->len > 0) {
        terminal_print(terminal, "%s cannot be profiled as it is.", binary->path);
        return STATUS_CHECK_FAILED;
    }
    if (readiness->instrumented == 0) {
        terminal_print(terminal, "Nothing to profile%s.",
                       binary->kind == BINARY_PROGRAM
                           ? ", unless it starts or loads other code; check that by itself"
                           : "");
        return STATUS_CHECK_FAILED;
    }
    if (binary->kind == BINARY_PROGRAM) {
        g_autofree char *word = shell_word(binary->path);
        terminal_print(terminal, "Ready to profile:");
        fprintf(terminal->out, "  callprof run -o prof -- %s\n", word);
    } else if (binary->kind == BINARY_LIBRARY) {
        terminal_print(terminal, "Ready: profile any program that loads this shared library.");
    } else {
        terminal_print(terminal, "Ready: link this object file into a program, and profile that.");
    }
    return STATUS_OK;
}

int command_check(int argc, char **argv) {
    const GOptionEntry entries[] = {G_OPTION_ENTRY_NULL};
    g_auto(GStrv) operands = options_parse(&usage, entries, argc, argv);
    if (g_strv_length(operands) != 1) return usage_error(&usage, "name one program or library");
    g_autoptr(GError) error = NULL;
    g_autofree char *path = find_binary(operands[0], &error);
    if (!path) return message_unusable(error);
    g_autoptr(Symbolizer) symbolizer = symbolizer_from_environment();
    g_autoptr(Readiness) readiness = readiness_assess(path, symbolizer, &error);
    if (!readiness) return message_unusable(error);
    struct terminal terminal = terminal_for(stdout);
    print_files(&terminal, readiness->files);
    print_sentences(&terminal, readiness->obstacles);
    print_sentences(&terminal, readiness->hazards);
    print_sentences(&terminal, readiness->advice);
    return print_verdict(&terminal, readiness);
}
