// Pins what the library shows to the programs that it enters, and what it brings into them.
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Programs rely on these names, so none may go. A new one can clash with a program's own.
START_TEST(the_library_exports_exactly_these_symbols) {
    const char *expected =
        "_Exit\n"
        "__cyg_profile_func_enter\n"
        "__cyg_profile_func_exit\n"
#ifdef __x86_64__
        "_dl_find_object\n"
#endif
        "_exit\n"
        "callprof_disable\n"
        "callprof_enable\n"
        "callprof_phase_begin\n"
        "callprof_phase_end\n"
        "callprof_phase_record\n"
        "callprof_section_begin\n"
        "callprof_section_end\n"
        "callprof_stopwatch_bind\n"
        "callprof_stopwatch_current\n"
        "callprof_stopwatch_format\n"
        "callprof_stopwatch_free\n"
        "callprof_stopwatch_new\n"
        "callprof_stopwatch_reset\n"
        "callprof_stopwatch_total\n"
        "callprof_timers_format\n"
        "dlclose\n"
        "makecontext\n"
        "memfrob\n";
    ck_assert_str_eq(shell_ok("LC_ALL=C nm -D --defined-only -j \"$LIBCALLPROF\""), expected);
}

// A program can replace any function that the library imports, and a compiler adds calls of its
// own, such as bcmp or memmove. preload/system/bytes.c is the place for those.
START_TEST(the_library_imports_only_these_symbols) {
    static const char *const allowed[] = {
        "__errno_location", "__getauxval", "__libc_single_threaded",
        "_dl_find_object",  "dlsym",       "dlvsym",
        "fcloseall",        "getauxval",   "strerrordesc_np",
        "vsnprintf",        NULL,
    };
    // The weak ones come from the compiler's start files.
    const char *imports = shell_ok(
        "nm -D -u --without-symbol-versions \"$LIBCALLPROF\" | awk '$1 == \"U\" {print $2}'");
    assert_contains(imports, "dlvsym\n");
    g_auto(GStrv) names = g_strsplit(imports, "\n", -1);
    for (char **name = names; *name && **name; name++) {
        ck_assert_msg(g_strv_contains(allowed, *name), "the library imports %s", *name);
    }
}

START_TEST(the_library_links_libc_alone_and_keeps_its_name) {
    ck_assert_str_eq(
        shell_ok("objdump -p \"$LIBCALLPROF\" | awk '/NEEDED|SONAME|R(UN)?PATH/ {print $1, $2}'"),
        "NEEDED libc.so.6\nSONAME libcallprof.so\n");
}

START_TEST(the_exit_helper_links_nothing) {
    const char *headers = shell_ok("objdump -p '" BUILD_FOLDER "/callprof-exit'");
    assert_contains(headers, "LOAD");
    assert_lacks(headers, "INTERP");
    assert_lacks(headers, "NEEDED");
}

// Only one library can have its constructor run first, and the later one wins.
START_TEST(an_exception_before_the_librarys_constructor_leaves_dlerror_alone) {
    shell_ok(
        "g++ -shared -fPIC -Wl,-z,initfirst \"$PROGRAMS/hosts/early_throw.cpp\" -o early.so &&"
        " gcc \"$PROGRAMS/tiny_calls.c\" -Wl,--no-as-needed ./early.so -o app");
    assert_contains(shell("LD_PRELOAD=\"$LIBCALLPROF\" ./app").out, "absent.so: cannot open");
}

// The plug-in's libgcc then finds the library ahead of libc, though the library was loaded later.
START_TEST(a_plugin_that_links_the_library_can_throw_under_deepbind) {
    shell_ok(
        "g++ -shared -fPIC \"$PROGRAMS/hosts/early_throw.cpp\" -Wl,--no-as-needed \"$LIBCALLPROF\""
        " -Wl,-rpath,'" BUILD_FOLDER "' -o early.so");
    assert_contains(
        shell_ok("python3 -c 'import ctypes, os; ctypes.CDLL(\"./early.so\", os.RTLD_DEEPBIND)'"),
        "absent.so: cannot open");
}

SUITE(linkage) {
    tcase_add_test(tests, a_plugin_that_links_the_library_can_throw_under_deepbind);
    tcase_add_test(tests, an_exception_before_the_librarys_constructor_leaves_dlerror_alone);
    tcase_add_test(tests, the_library_exports_exactly_these_symbols);
    tcase_add_test(tests, the_library_imports_only_these_symbols);
    tcase_add_test(tests, the_library_links_libc_alone_and_keeps_its_name);
    tcase_add_test(tests, the_exit_helper_links_nothing);
}
