// Shared set-up for the symbolizer's tests.
#include "tests/unit/symbolizer_fixture.h"

#include <sys/stat.h>

static struct symbolizer *symbolizer;

static void free_symbolizer(void) {
    g_clear_pointer(&symbolizer, symbolizer_free);
}

void add_symbolizer_fixture(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, free_symbolizer);
}

struct symbolizer *test_symbolizer(void) {
    if (!symbolizer) symbolizer = symbolizer_new(false);
    return symbolizer;
}

struct module_identity identify(const char *path) {
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    const char *digits = shell_ok("readelf -n '%s' | sed -n 's/.*Build ID: //p'", path);
    size_t size = strlen(digits) / 2;
    uint8_t *build_id = g_malloc(size + 1);
    for (size_t i = 0; i < size; i++) {
        build_id[i] =
            g_ascii_xdigit_value(digits[2 * i]) * 16 + g_ascii_xdigit_value(digits[2 * i + 1]);
    }
    return (struct module_identity){
        .path = keep(g_canonicalize_filename(path, NULL)),
        .build_id = (const uint8_t *)keep((char *)build_id),
        .build_id_size = size,
        .file_size = status.st_size,
        .modified_ns = status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec,
    };
}

struct symbolizer_module *open_module(const char *path) {
    struct module_identity identity = identify(path);
    return symbolizer_open(test_symbolizer(), &identity);
}

uint64_t offset_of(const char *path, const char *name) {
    return g_ascii_strtoull(shell_ok("nm '%s' | grep ' %s$'", path, name), NULL, 16);
}
