// Checks what the symbolizer makes of files that are stripped, moved, rebuilt or damaged.
#include <dlfcn.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/unit/symbolizer_fixture.h"

#define BUILD_ID "0123456789abcdef"

// A library as a run saw it, before the test changes it.
struct recorded {
    struct symbolizer_module *module;
    uint64_t hidden, other;  // offsets of its static function and its exported one
};

static struct recorded record_library(const char *flags) {
    shell_ok("gcc -shared -fPIC -Wl,--build-id=0x" BUILD_ID " %s " SAMPLES "/other.c -o lib.so",
             flags);
    return (struct recorded){open_module("lib.so"), offset_of("lib.so", "hidden"),
                             offset_of("lib.so", "other")};
}

static void assert_unnamed(struct symbolizer_module *module, uint64_t offset) {
    const struct symbol *symbol = symbolizer_lookup(module, offset);
    ck_assert_str_eq(symbol->func, keep(g_strdup_printf("lib.so+0x%" PRIx64, offset)));
    ck_assert_str_eq(symbol->linkage, "");
    ck_assert_str_eq(symbol->file, "");
}

static void assert_hidden_is_found(struct recorded library, unsigned line) {
    const struct symbol *symbol = symbolizer_lookup(library.module, library.hidden);
    ck_assert_str_eq(symbol->func, "hidden");
    ck_assert_uint_eq(symbol->line, line);
}

static void assert_problem(struct symbolizer_module *module, const char *cause) {
    const char *problem = symbolizer_module_problem(module);
    ck_assert_ptr_nonnull(problem);
    assert_contains(problem, "/lib.so ");
    assert_contains(problem, cause);
}

static const struct {
    const char *flags, *change, *cause;
} losses[] = {
    {"-g", "rm lib.so", "deleted"},
    {"-g", "gcc -g -shared -fPIC " SAMPLES "/other.c -Dhidden=wrong -o lib.so", "rebuilt"},
    {"-g -Wl,--build-id=none", "sed -i s/hidden/wrongs/g lib.so", "rebuilt"},
    {"-g", "rm lib.so; mkfifo lib.so", "not a regular file"},
    {"-g", "rm lib.so; mkdir lib.so", "not a regular file"},
    {"-g", "ln -sf /dev/zero lib.so", "not a regular file"},
    {"-g", "echo text > lib.so", "not an ELF file"},
    {"-g", ": > lib.so", "not an ELF file"},
};

START_TEST(a_file_that_is_not_what_ran_is_reported_and_gives_no_names) {
    struct recorded library = record_library(losses[_i].flags);
    shell_ok("%s", losses[_i].change);
    assert_unnamed(library.module, library.hidden);
    assert_unnamed(library.module, library.other);
    assert_problem(library.module, losses[_i].cause);
}
END_TEST

START_TEST(a_stripped_file_never_lends_a_neighbours_name) {
    struct recorded library = record_library("-g");
    uint64_t after_other = offset_of("lib.so", "_fini");
    shell_ok("strip lib.so");
    ck_assert_str_eq(symbolizer_lookup(library.module, library.other + 1)->func, "other");
    assert_unnamed(library.module, library.hidden);
    assert_unnamed(library.module, after_other);
    assert_unnamed(library.module, UINT64_MAX);
    assert_problem(library.module, "stripped");
}
END_TEST

START_TEST(a_build_without_g_has_names_and_advice) {
    struct recorded library = record_library("");
    assert_hidden_is_found(library, 0);
    assert_problem(library.module, "build with -g");
}
END_TEST

START_TEST(zstd_gives_lines_or_advice) {
    struct recorded library = record_library("-g");
    shell_ok("objcopy --compress-debug-sections=zstd lib.so");
    bool has_problem = symbolizer_module_problem(library.module) != NULL;
    assert_hidden_is_found(library, has_problem ? 0 : 2);
    if (has_problem) assert_problem(library.module, "=zlib");
}
END_TEST

START_TEST(mini_debug_info_gives_names) {
    struct recorded library = record_library("");
    shell_ok(
        "objcopy --only-keep-debug lib.so mini && xz mini && "
        "objcopy --strip-all --add-section .gnu_debugdata=mini.xz lib.so");
    assert_hidden_is_found(library, 0);
}
END_TEST

static const char *const stale_debug_files[] = {"gcc -g -Wl,--build-id=sha1",
                                                "gcc -g -Wl,--build-id=none"};

START_TEST(a_stale_debug_link_is_ignored) {
    const char *build =
        keep(g_strconcat(stale_debug_files[_i], " -shared -fPIC " SAMPLES "/other.c", NULL));
    shell_ok(
        "%s -o lib.dbg && objcopy --strip-all --add-gnu-debuglink=lib.dbg lib.dbg lib.so && "
        "%s -Dhidden=wrong -o lib.dbg",
        build, build);
    assert_unnamed(open_module("lib.so"), offset_of("lib.dbg", "wrong"));
}
END_TEST

START_TEST(a_build_id_file_serves_a_stripped_or_deleted_file) {
    g_setenv("CALLPROF_DEBUG_PATH", "absent:root", TRUE);
    struct recorded library = record_library("-g");
    shell_ok(
        "mkdir -p root/.build-id/01 && "
        "objcopy --only-keep-debug lib.so root/.build-id/01/23456789abcdef.debug && %s lib.so",
        _i ? "rm" : "strip");
    assert_hidden_is_found(library, 2);
    if (_i) assert_problem(library.module, "deleted");
}
END_TEST

// The client reads file: addresses as it does a server's, so the test needs no network.
START_TEST(debuginfod_is_asked_only_on_request) {
    void *client = dlopen("libdebuginfod.so.1", RTLD_LAZY);
    if (!client) skip_test("libdebuginfod");
    g_autofree char *folder = g_get_current_dir();
    // Escaped, since the client would take whatever follows a space for a second server.
    g_setenv("DEBUGINFOD_URLS", keep(g_filename_to_uri(folder, NULL, NULL)), TRUE);
    g_setenv("DEBUGINFOD_CACHE_PATH", keep(g_strconcat(folder, "/cache", NULL)), TRUE);
    struct recorded library = record_library("-g");
    shell_ok("install -D lib.so buildid/" BUILD_ID "/debuginfo && strip lib.so");
    assert_unnamed(library.module, library.hidden);
    ck_assert(!g_file_test("cache", G_FILE_TEST_EXISTS));

    struct symbolizer *asking = symbolizer_new(true);
    struct module_identity identity = identify("lib.so");
    library.module = symbolizer_open(asking, &identity);
    assert_hidden_is_found(library, 2);
    symbolizer_free(asking);
}
END_TEST

START_TEST(copies_of_one_build_are_read_once) {
    struct recorded library = record_library("-g");
    ck_assert_ptr_eq(open_module("lib.so"), library.module);
    const struct symbol *first = symbolizer_lookup(library.module, library.hidden);
    ck_assert_ptr_eq(symbolizer_lookup(library.module, library.hidden), first);
    shell_ok("cp lib.so copy.so");
    library.module = open_module("copy.so");
    shell_ok("rm copy.so");
    assert_hidden_is_found(library, 2);
    ck_assert_str_eq(symbolizer_module_name(library.module), "copy.so");
}
END_TEST

START_TEST(modules_outnumber_descriptors) {
    struct recorded library = record_library("-g -gsplit-dwarf -Wl,--build-id=none");
    struct module_identity identity = identify("lib.so");
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, 64}), 0);
    for (int i = 0; i < 300; i++) {
        identity.path = keep(g_strdup_printf("lib%d.so", i));
        ck_assert_int_eq(link("lib.so", identity.path), 0);
        library.module = symbolizer_open(test_symbolizer(), &identity);
        assert_hidden_is_found(library, 2);
    }
}
END_TEST

START_TEST(bytes_that_are_not_utf8_are_escaped) {
    record_library("");
    shell_ok("objcopy --redefine-sym hidden=caf\xe9 lib.so \xff.so");
    struct symbolizer_module *module = open_module("\xff.so");
    ck_assert_str_eq(symbolizer_module_name(module), "\\xff.so");
    ck_assert_str_eq(symbolizer_lookup(module, offset_of("lib.so", "hidden"))->func, "caf\\xe9");
    assert_contains(symbolizer_module_problem(module), "\\xff.so");
}
END_TEST

START_TEST(code_in_no_file_has_no_name) {
    struct symbolizer_module *module =
        symbolizer_open(test_symbolizer(), &(struct module_identity){.path = ""});
    ck_assert_str_eq(symbolizer_lookup(module, 0x10)->func, "[anonymous]+0x10");
    assert_contains(symbolizer_module_problem(module), "no file");
}
END_TEST

START_TEST(damaged_files_still_give_valid_text) {
    struct recorded library = record_library("-g");
    g_autofree char *image = NULL;
    gsize size = 0;
    ck_assert(g_file_get_contents("lib.so", &image, &size, NULL));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_autofree char *damaged = g_memdup2(image, size);
        for (int i = 0; i < 40; i++) damaged[g_rand_int(random) % size] = (char)g_rand_int(random);
        gsize kept = round % 10 ? size : g_rand_int(random) % size;
        const char *path = keep(g_strdup_printf("damaged%d", round));
        ck_assert(g_file_set_contents_full(path, damaged, (gssize)kept, 0, 0600, NULL));
        struct symbolizer_module *module =
            symbolizer_open(test_symbolizer(), &(struct module_identity){.path = path});
        const struct symbol *symbol = symbolizer_lookup(module, library.hidden);
        ck_assert(*symbol->func && g_utf8_validate(symbol->func, -1, NULL));
        ck_assert(g_utf8_validate(symbol->file, -1, NULL));
    }
}
END_TEST

SUITE(symbolizer_files) {
    add_symbolizer_fixture(tests);
    tcase_add_loop_test(tests, a_file_that_is_not_what_ran_is_reported_and_gives_no_names, 0,
                        G_N_ELEMENTS(losses));
    tcase_add_test(tests, a_stripped_file_never_lends_a_neighbours_name);
    tcase_add_test(tests, a_build_without_g_has_names_and_advice);
    tcase_add_test(tests, zstd_gives_lines_or_advice);
    tcase_add_test(tests, mini_debug_info_gives_names);
    tcase_add_loop_test(tests, a_stale_debug_link_is_ignored, 0, G_N_ELEMENTS(stale_debug_files));
    tcase_add_loop_test(tests, a_build_id_file_serves_a_stripped_or_deleted_file, 0, 2);
    tcase_add_test(tests, debuginfod_is_asked_only_on_request);
    tcase_add_test(tests, copies_of_one_build_are_read_once);
    tcase_add_test(tests, modules_outnumber_descriptors);
    tcase_add_test(tests, bytes_that_are_not_utf8_are_escaped);
    tcase_add_test(tests, code_in_no_file_has_no_name);
    tcase_add_test(tests, damaged_files_still_give_valid_text);
}
