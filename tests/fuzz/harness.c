// Sets up a fuzz target's process.
#include "tests/fuzz/harness.h"

#include <ftw.h>
#include <stdlib.h>
#include <zlib.h>

static char *folder;
static FILE *sink;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the declaration is libFuzzer's
int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv) {
    // A GLib function that is given a bad argument only complains, and goes on.
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_unsetenv("DEBUGINFOD_URLS");
    g_autoptr(GError) error = NULL;
    folder = g_dir_make_tmp("callprof-fuzz-XXXXXX", &error);
    sink = fopen("/dev/null", "we");
    REQUIRE(folder && sink && atexit(remove_folder) == 0, error);
    return 0;
}

void harness_fail(const char *condition, const GError *error) {
    fprintf(stderr, "Not true: %s\n%s\n", condition, error ? error->message : "");
    abort();
}

const char *harness_folder(void) {
    return folder;
}

char *harness_save(const char *name, const uint8_t *data, size_t size) {
    char *path = g_build_filename(folder, name, NULL);
    remove(path);
    FILE *out = fopen(path, "we");
    REQUIRE(out && fwrite(data, 1, size, out) == size && fclose(out) == 0, NULL);
    return path;
}

FILE *harness_sink(void) {
    return sink;
}

GRand *harness_choices(const uint8_t *data, size_t size) {
    return g_rand_new_with_seed(crc32_z(0, data, size));
}

uint64_t harness_edge_number(GRand *random) {
    if (g_rand_boolean(random)) return below(random, 12);
    uint64_t number = (UINT64_C(1) << below(random, 64)) + below(random, 3) - 1;
    return below(random, 8) ? number : -number;
}
