// callprof.h under each compiler, language and way of linking.
#include "tests/support/profile_checks.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define INCLUDE " -I\"$SOURCE/preload/include\" "
#define STRICT " -g -Wall -Wextra -Wshadow -Wconversion -Wundef -pedantic -Werror" INCLUDE
#define STRICT_CXX " -x c++ -Wold-style-cast -Wzero-as-null-pointer-constant"
#define WHOLE_HEADER "\"$PROGRAMS/phases/whole_header.c\""
#define LINK_LIBRARY " -L\"${LIBCALLPROF%%/*}\" -Wl,-rpath,\"${LIBCALLPROF%%/*}\" -lcallprof"

#define ABSENT_OUTPUT "[] 0 0 [] 0\n"
#define PRESENT_OUTPUT "[{\"queue\": 1.5}] 14 1.5 [{\"name\": \"root\"] 1\n"

static void assert_whole_header_was_recorded(const char *folder) {
    ck_assert_str_eq(query_text(folder, "SELECT parent, name, count FROM timers"),
                     "0|setup|1\n1|load|2\n2|parse|1\n3|check|1\n0|queue|1");
    ck_assert_str_eq(query_text(folder, "SELECT name FROM sections"), "episode_3");
    ck_assert_str_eq(query_text(folder, "SELECT func FROM functions WHERE func LIKE 'callprof%'"),
                     "");
    assert_profile(folder, "warnings=0");
}

static const char *const compilers[] = {
    "gcc -std=c99 -O0 -finstrument-functions",
    "gcc -std=c11 -O2 -fno-pie -no-pie",
    "gcc -O2 -flto -fvisibility=hidden -fno-plt",
    "clang -std=c99 -O0 -fno-pie -no-pie -finstrument-functions",
    "clang -std=c2x -O2 -finstrument-functions-after-inlining",
    "g++ -std=c++11 -O2 -fno-pie -no-pie -finstrument-functions" STRICT_CXX,
    "clang++ -std=c++11 -O0" STRICT_CXX,
    "clang++ -std=c++20 -O2 -finstrument-functions" STRICT_CXX,
};

START_TEST(one_build_works_with_and_without_the_library) {
    shell_ok("%s" STRICT WHOLE_HEADER " -o app", compilers[_i]);
    ck_assert_str_eq(shell_ok("./app"), ABSENT_OUTPUT);
    ck_assert_str_eq(shell_ok("callprof run -o prof -- ./app"), PRESENT_OUTPUT);
    assert_whole_header_was_recorded("prof");
}

START_TEST(a_shared_library_can_use_it) {
    shell_ok("gcc -shared -fPIC" STRICT WHOLE_HEADER " -o libapp.so && gcc ./libapp.so -o app");
    ck_assert_str_eq(shell_ok("./app"), ABSENT_OUTPUT);
    ck_assert_str_eq(shell_ok("callprof run -o prof -- ./app"), PRESENT_OUTPUT);
    assert_whole_header_was_recorded("prof");
}

START_TEST(a_static_binary_links_cleanly_and_does_nothing) {
    shell_ok("gcc -static -Wl,--fatal-warnings" STRICT WHOLE_HEADER " -o app");
    ck_assert_str_eq(shell_ok("LD_PRELOAD=\"$LIBCALLPROF\" ./app"), ABSENT_OUTPUT);
}

START_TEST(linking_the_library_works_as_the_preload_does) {
    shell_ok("gcc %s" STRICT WHOLE_HEADER " -Wl,--as-needed" LINK_LIBRARY " -o app",
             _i ? "-fno-pie -no-pie" : "");
    ck_assert_str_eq(shell_ok("./app && mv callprof-app-* prof"), PRESENT_OUTPUT);
    assert_whole_header_was_recorded("prof");
}

START_TEST(fortran_calls_the_plain_symbols) {
    if (shell("command -v gfortran").status != 0) skip_test("gfortran");
    shell_ok("gfortran \"$PROGRAMS/phases/plain_symbols.f90\"" LINK_LIBRARY
             " -o app && callprof run -o prof -- ./app");
    ck_assert_str_eq(query_text("prof", "SELECT name, count FROM timers"), "solve|1");
}

START_TEST(finding_the_library_disturbs_nothing) {
    shell_ok("gcc -D_GNU_SOURCE" INCLUDE
             "\"$PROGRAMS/phases/undisturbed.c\" -o app && ./app && callprof run -o prof -- ./app");
    ck_assert_str_eq(query_text("prof", "SELECT name FROM timers"), "first");
}

START_TEST(an_exception_ends_the_scopes_that_it_leaves) {
    shell_ok("%s -O2 -finstrument-functions" STRICT
             "\"$PROGRAMS/phases/throws.cpp\" -o app && callprof run -o prof -- ./app",
             _i ? "clang++" : "g++");
    ck_assert_str_eq(query_text("prof", "SELECT parent, name, count FROM timers"),
                     "0|attempt|3\n1|fails|3\n2|inner|3\n1|recover|3");
    assert_profile("prof", "warnings=0");
}

SUITE(header) {
    tcase_add_loop_test(tests, one_build_works_with_and_without_the_library, 0,
                        G_N_ELEMENTS(compilers));
    tcase_add_test(tests, a_shared_library_can_use_it);
    tcase_add_test(tests, a_static_binary_links_cleanly_and_does_nothing);
    tcase_add_loop_test(tests, linking_the_library_works_as_the_preload_does, 0, 2);
    tcase_add_test(tests, fortran_calls_the_plain_symbols);
    tcase_add_test(tests, finding_the_library_disturbs_nothing);
    tcase_add_loop_test(tests, an_exception_ends_the_scopes_that_it_leaves, 0, 2);
}
