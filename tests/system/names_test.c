// Names of functions that the linker folded, left without symbols or put behind a stub, and of
// those in files that are gone by the end of the run.
#include "tests/support/profile_checks.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define GCC "gcc -g -finstrument-functions "
#define GXX "g++ -g -finstrument-functions -x c++ "
#define CLANG "clang -g -finstrument-functions-after-inlining "
#define CLANGXX "clang++ -g -finstrument-functions-after-inlining -x c++ "
#define SAMPLES " \"$PROGRAMS\"/symbols/"

static void build_and_run(const char *compiler, const char *source, const char *options) {
    shell_ok("%s -O2" SAMPLES "%s -o app && callprof run -q -o prof %s -- ./app", compiler, source,
             options);
}

static const char *warnings_of(const char *kind) {
    return query_text(
        "prof", keep(g_strdup_printf("SELECT message FROM warnings WHERE kind = '%s'", kind)));
}

#define FOLDING "-ffunction-sections -Wl,--icf=all -fuse-ld="

static const char *const folding_builds[] = {
    GCC FOLDING "gold", GCC FOLDING "lld",   GCC FOLDING "mold",    GXX FOLDING "gold",
    GXX FOLDING "lld",  CLANG FOLDING "lld", CLANGXX FOLDING "lld",
};

START_TEST(folded_functions_are_named_and_aliases_are_not) {
    build_and_run(folding_builds[_i], "twins.c", "");
    const char *warning = warnings_of("folded_functions");
    const char *const names[] = {"hot_twin", "rare_twin", "first_local", "second_local"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) assert_contains(warning, names[i]);
    assert_lacks(warning, "single");
}

START_TEST(a_linker_that_folded_nothing_causes_no_warning) {
    const char *const builds[] = {GCC, GXX "-fuse-ld=gold", GCC "-fuse-ld=lld",
                                  GXX "-fuse-ld=mold"};
    build_and_run(builds[_i], "twins.c", "");
    assert_profile("prof", "main>hot_twin=1 main>rare_twin=1 main>single=1 warnings=0");
}

#ifdef __x86_64__
static const char *const clone_builds[] = {
    GCC,
    GCC "-fno-pie -no-pie",
    GCC "-fcf-protection -Wl,-z,ibtplt",
    GCC "-fuse-ld=gold",
    GCC "-fuse-ld=lld",
    GCC "-fuse-ld=mold",
    GXX,
};

START_TEST(a_function_with_target_clones_has_its_name_and_line) {
    build_and_run(clone_builds[_i], "clones.c", "--only sum");
    ck_assert_str_eq(query_text("prof", "SELECT func, line, ncalls FROM function_totals"),
                     "sum|2|2");
}
#endif

START_TEST(debug_information_names_what_cannot_be_demangled) {
    build_and_run(_i ? CLANGXX : GXX, "unreadable.cpp", "--only Box::put");
    ck_assert_str_eq(query_text("prof", "SELECT func, signature FROM function_totals"),
                     "lib::Box::put|_ZN3lib3Box3putIiT9unknownEEvT_");
}

static const char *const builds_without_locals[] = {
    GXX "-Wl,-x",
    GXX "-Wl,-x -fuse-ld=gold -gsplit-dwarf",
    CLANGXX "-Wl,-x -fuse-ld=lld",
};

START_TEST(debug_information_names_functions_that_lost_their_symbols) {
    build_and_run(builds_without_locals[_i], "unreadable.cpp", "--only local --only hidden");
    ck_assert_str_eq(query_text("prof", "SELECT func, line FROM function_totals ORDER BY line"),
                     "(anonymous namespace)::hidden|7\nlib::local|13");
}

START_TEST(lost_symbols_with_no_debug_information_are_explained) {
    build_and_run(GCC "-g0 -Wl,-x", "twins.c", "");
    assert_contains(warnings_of("missing_symbols"), "linked with -x");
}

START_TEST(the_advice_for_a_file_that_is_gone_works) {
    shell_ok(GCC SAMPLES "twins.c -o original");
    // Written over, so that not even a descriptor leads to what ran.
    const char *run = "callprof run -q -o prof -- sh -c 'cp original app; ./app; echo > app'";
    shell_ok("%s", run);
    assert_contains(warnings_of("missing_symbols"), "a folder that CALLPROF_DEBUG_PATH names");
    shell_ok("CALLPROF_DEBUG_PATH=. %s", run);
    assert_profile("prof", "main>first_local=1 warnings=0");
}

START_TEST(a_library_that_is_deleted_during_the_run_keeps_its_names) {
    shell_ok(GCC
             "-shared -fPIC -DNAME=alpha \"$PROGRAMS\"/hosts/library.c -o packed.so &&"
             "gcc \"$PROGRAMS\"/hosts/unpacker.c -o app &&"
             "callprof run -q -o prof -- ./app %s < packed.so",
             _i ? "memfd" : "temporary");
    assert_profile("prof", ">loaded=1 >unloaded=1 warnings=0");
}

START_TEST(an_empty_run_of_a_build_for_gprof_is_explained) {
    shell_ok(CLANG "-pg" SAMPLES "twins.c -o app");
    assert_contains(shell("callprof run -o prof -- ./app").err, "compile without -pg");
}

START_TEST(a_crash_in_a_resolver_is_explained) {
    // The loader runs the resolver before it has filled in the library's way to the hooks.
    shell_ok(GCC "-shared -fPIC -Dmain=entry -fvisibility=hidden -fuse-ld=lld" SAMPLES
                 "resolver.c -o libbump.so &&" GCC SAMPLES
                 "twins.c -Wl,--no-as-needed ./libbump.so -o app");
    struct outcome outcome = shell("ulimit -c 0; callprof run -o prof -- ./app");
    ck_assert_int_eq(outcome.status, 128 + SIGSEGV);
    assert_contains(outcome.err, "libbump.so has hooks in IFUNC resolvers (choose)");
}

SUITE(names) {
    tcase_add_loop_test(tests, folded_functions_are_named_and_aliases_are_not, 0,
                        G_N_ELEMENTS(folding_builds));
    tcase_add_loop_test(tests, a_linker_that_folded_nothing_causes_no_warning, 0, 4);
#ifdef __x86_64__
    tcase_add_loop_test(tests, a_function_with_target_clones_has_its_name_and_line, 0,
                        G_N_ELEMENTS(clone_builds));
#endif
    tcase_add_loop_test(tests, debug_information_names_what_cannot_be_demangled, 0, 2);
    tcase_add_loop_test(tests, debug_information_names_functions_that_lost_their_symbols, 0,
                        G_N_ELEMENTS(builds_without_locals));
    tcase_add_test(tests, lost_symbols_with_no_debug_information_are_explained);
    tcase_add_test(tests, the_advice_for_a_file_that_is_gone_works);
    tcase_add_loop_test(tests, a_library_that_is_deleted_during_the_run_keeps_its_names, 0, 2);
    tcase_add_test(tests, an_empty_run_of_a_build_for_gprof_is_explained);
    tcase_add_test(tests, a_crash_in_a_resolver_is_explained);
}
