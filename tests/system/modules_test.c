// Names of functions in libraries, in files that change, and between instrumented functions.
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

static void build_libraries(int variant) {
    variant_build(variant, "hosts/library.c", "-shared -fPIC -DNAME=alpha", "alpha.so");
    variant_build(variant, "hosts/library.c", "-shared -fPIC -DNAME=omega", "omega.so");
}

static const char *modules_of(const char *func) {
    return query_text("prof", keep(g_strdup_printf("SELECT module FROM functions WHERE func = '%s'"
                                                   " ORDER BY module",
                                                   func)));
}

START_TEST(a_library_function_has_one_row_however_it_is_reached) {
    int variant = _i / 2;
    build_libraries(variant);
    variant_build(variant, "hosts/linked.c", _i % 2 ? "./alpha.so" : "./alpha.so -fno-pie -no-pie",
                  "app");
    ck_assert_int_eq(variant_run(variant, "./app").status, 0);
    assert_profile("prof", "helper>alpha=2 alpha>helper=2 main>helper=1 >loaded=1 >unloaded=1");
    ck_assert_str_eq(modules_of("alpha"), "alpha.so");
    ck_assert_str_eq(modules_of("helper"), "alpha.so\napp");
    struct csv_table table = csv_table_read("prof/profile.csv");
    int row = csv_function_row(table, "alpha");
    ck_assert(g_str_has_suffix(csv_cell(table, row, "file"), "hosts/library.c"));
    ck_assert_uint_eq(csv_count(table, row, "line"), 6);
}

START_TEST(plugins_at_reused_addresses_keep_their_names) {
    int variant = _i / 2;
    build_libraries(variant);
    variant_build(variant, "hosts/plugins.c", "", "app");
    ck_assert_int_eq(variant_run(variant, _i % 2 ? "./app 500 threads" : "./app 500").status, 0);
    assert_profile("prof",
                   "call_plugin>alpha=500 call_plugin>omega=500 alpha>helper=500"
                   " omega>helper=500 call_plugin>loaded=1000 call_plugin>unloaded=1000"
                   " repairs=0 warnings=0");
    ck_assert_str_eq(modules_of("helper"), "alpha.so\nomega.so");
}

START_TEST(a_library_under_python_is_profiled) {
    if (shell("command -v python3").status != 0) skip_test("Python");
    build_libraries(_i);
    shell_ok(
        "callprof run -q -o prof -- python3 -c 'import ctypes, os;"
        " library = ctypes.CDLL(\"./alpha.so\"); os.chdir(\"/\");"
        " assert sum(map(library.alpha, range(10))) == 55'");
    assert_profile("prof", ">alpha=10 alpha>helper=10 warnings=0");
}

START_TEST(a_file_that_changed_since_the_run_gives_no_wrong_names) {
    const char *build_id = _i % 2 ? "-Wl,--build-id" : "-Wl,--build-id=none";
    const char *change = _i / 2 ? "rm alpha.so" : "cp omega.so alpha.so";
    const char *flags = "-shared -fPIC -DNAME=";
    variant_build(GCC_O2, "hosts/library.c", keep(g_strconcat(flags, "alpha ", build_id, NULL)),
                  "alpha.so");
    variant_build(GCC_O2, "hosts/library.c", keep(g_strconcat(flags, "omega ", build_id, NULL)),
                  "omega.so");
    variant_build(GCC_O2, "hosts/linked.c", "./alpha.so", "app");
    struct outcome outcome = shell("callprof run -q -o prof -- sh -c './app; %s'", change);
    assert_contains(outcome.err, "alpha.so");
    assert_profile("prof", "main>helper=1 *>omega=0 *>alpha=0 warnings=1");
    assert_contains(read_file("prof/profile.csv"), "\"alpha.so+0x");
}

START_TEST(every_kind_of_build_gives_names) {
    static const char *const kinds[] = {"-flto", "-gz", "-gsplit-dwarf", "-gdwarf-4"};
    const struct variant *variant = &variants[_i % 2 ? GCC_O2 : CLANG_O2];
    shell_ok(
        "%s -O2 -g %s -finstrument-functions \"$PROGRAMS/hosts/small.c\" -o app &&"
        " callprof run -q -o prof -- ./app",
        variant->c, kinds[_i / 2]);
    assert_profile("prof", "main>leaf=3 warnings=0");
    assert_contains(query_text("prof", "SELECT file, line FROM functions WHERE func = 'leaf'"),
                    "small.c|9");
}

START_TEST(a_stripped_program_is_named_through_its_debug_link) {
    variant_build(GCC_O2, "hosts/small.c", "", "app");
    shell_ok(
        "objcopy --only-keep-debug app app.debug &&"
        " objcopy --strip-all --add-gnu-debuglink=app.debug app &&"
        " callprof run -q -o prof -- ./app && rm app.debug && callprof run -q -o bare -- ./app");
    assert_profile("prof", "main>leaf=3 warnings=0");
    assert_profile("bare", "*>leaf=0 warnings=1");
    assert_contains(read_file("bare/profile.csv"), "\"app+0x");
}

START_TEST(cxx_functions_get_short_names_and_full_signatures) {
    variant_build(_i, "hosts/shapes.cpp", "", "app");
    ck_assert_int_eq(variant_run(_i, "./app").status, 0);
    assert_profile("prof", "main>geo::area=3 main>geo::Point::operator+=1 main>geo::twice=2");
    ck_assert_str_eq(query_text("prof",
                                "SELECT signature FROM functions WHERE func = 'geo::area'"
                                " ORDER BY signature"),
                     "geo::area(double)\ngeo::area(int, int)");
}

START_TEST(fortran_procedures_get_their_source_names) {
    if (shell("command -v gfortran").status != 0) skip_test("gfortran");
    shell_ok(
        "gfortran %s -g -finstrument-functions \"$PROGRAMS/hosts/series.f90\" -o app &&"
        " callprof run -q -o prof -- ./app",
        variants[_i].flags);
    assert_profile("prof", "demo>series::factorial=1 series::factorial>series::factorial=4");
}

static const char *via(const char *caller, const char *callee) {
    struct csv_table table = csv_table_read("prof/callers.csv");
    return csv_cell(table, csv_edge_row(table, caller, callee), "via");
}

START_TEST(via_names_the_uninstrumented_frames) {
    variant_build(_i, "hosts/callbacks.c", "", "app");
    ck_assert_int_eq(variant_run(_i, "./app").status, 0);
    ck_assert_str_eq(via("main", "direct"), "");
    ck_assert(g_str_has_prefix(via("main", "compare"), "sort_beside_secret > "));
    assert_contains(via("main", "compare"), "qsort");
    assert_contains(via("main", "on_signal"), "raise");
    assert_contains(via("", "at_exit"), "exit");
    // Without libc's debug file, the frames that start a thread have only offsets.
    ck_assert(g_regex_match_simple("start_thread|libc.so", via("", "in_thread"), 0, 0));
}

START_TEST(saved_stack_bytes_stay_in_the_owners_record) {
    variant_build(GCC_O2, "hosts/callbacks.c", "", "app");
    shell("umask 0; LD_PRELOAD=\"$LIBCALLPROF\" ./app die");
    ck_assert_str_eq(shell_ok("stat -Lc %%a callprof-app-*/*.record"), "600\n");
    shell_ok("head -c 1M callprof-app-*/*.record | grep -q 'open sesame'");
    shell_ok("callprof report callprof-app-* && mv callprof-app-* prof");
    assert_contains(via("main", "compare"), "qsort");
    ck_assert_str_eq(shell("ls prof | grep record; grep -rl 'open sesame' prof").out, "");
}

SUITE(modules) {
    tcase_add_loop_test(tests, a_library_function_has_one_row_however_it_is_reached, 0,
                        2 * PLAIN_VARIANTS);
    tcase_add_loop_test(tests, plugins_at_reused_addresses_keep_their_names, 0, 2 * PLAIN_VARIANTS);
    tcase_add_loop_test(tests, a_library_under_python_is_profiled, 0, PLAIN_VARIANTS);
    tcase_add_loop_test(tests, a_file_that_changed_since_the_run_gives_no_wrong_names, 0, 4);
    tcase_add_loop_test(tests, every_kind_of_build_gives_names, 0, 8);
    tcase_add_test(tests, a_stripped_program_is_named_through_its_debug_link);
    tcase_add_loop_test(tests, cxx_functions_get_short_names_and_full_signatures, 0,
                        PLAIN_VARIANTS);
    tcase_add_loop_test(tests, fortran_procedures_get_their_source_names, GCC_O0, GCC_O2 + 1);
    tcase_add_loop_test(tests, via_names_the_uninstrumented_frames, 0, PLAIN_VARIANTS);
    tcase_add_test(tests, saved_stack_bytes_stay_in_the_owners_record);
}
