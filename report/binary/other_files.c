// Tells scripts, archives and other systems' binaries by their first bytes.
#include "report/binary/other_files.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *start, *description;
} formats[] = {
    {"\177ELF", DAMAGED_ELF},
    {"!<arch>", "is a static library; name the program that is linked with it"},
    {"!<thin>", "is a static library; name the program that is linked with it"},
    {"BC\300\336", "is LLVM bitcode; name the program that is linked from it"},
    {"/* GNU ld script", "is a linker script; name the library that it refers to"},
    {"MZ", "is a Windows binary; callprof needs one built for Linux"},
    {"\317\372\355\376", "is a macOS binary; callprof needs one built for Linux"},
};

static char *describe_script(const char *path, char *line) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *wrapped = g_build_filename(folder, ".libs", name, NULL);
    if (g_file_test(wrapped, G_FILE_TEST_IS_REGULAR)) {
        return g_strdup_printf("is libtool's wrapper script; name %s", wrapped);
    }
    return g_strdup_printf(
        "is a script for %s; name the program that it starts or the library that it loads "
        "('callprof run' does take scripts)",
        g_strstrip(line + strlen("#!")));
}

char *other_file_describe(const char *path) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) return g_strdup("is a folder; name a file in it");
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!file) return NULL;
    char line[256];
    bool is_empty = !fgets(line, sizeof line, file);
    fclose(file);
    if (is_empty) return g_strdup("is empty");
    if (g_str_has_prefix(line, "#!")) return describe_script(path, line);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_str_has_prefix(line, formats[i].start)) return g_strdup(formats[i].description);
    }
    return g_strdup("is not an ELF file; name a compiled program or library");
}
