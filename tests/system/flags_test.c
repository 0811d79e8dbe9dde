// Rebuilds real programs with the flags that `callprof flags` prints, and checks what is hooked.
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Leaves the profile of a fully instrumented build in `first`, and its output in `expected`.
static void profile_untuned(const char *compiler, const char *source) {
    shell_ok(
        "%s -O2 $(callprof flags --compiler %s) \"$PROGRAMS/flags/%s\" -o app &&"
        " callprof run -q -o first -- ./app >expected",
        compiler, compiler, source);
}

// The functions that ./app now records, in order, each followed by a space.
static const char *hooked_functions(void) {
    return shell_ok(
        "callprof run -q -o second -- ./app >actual && cmp expected actual &&"
        " tail -n +2 second/profile.csv | cut -d'\"' -f2 | LC_ALL=C sort | tr '\\n' ' '");
}

static const char *rebuild(const char *compiler, const char *source) {
    struct outcome build =
        shell("%s -O2 $(callprof flags --compiler %s first) \"$PROGRAMS/flags/%s\" -o app",
              compiler, compiler, source);
    ck_assert_msg(build.status == 0, "%s", build.err);
    return build.err;
}

START_TEST(one_round_removes_every_layer_of_short_c_functions) {
    profile_untuned("gcc", "layers.c");
    const char *messages = rebuild("gcc", "layers.c");
    ck_assert_str_eq(hooked_functions(), "ai costly main stage ");
    assert_contains(messages, "also takes (1 function, 1 call): bottom_line\n");
    assert_contains(messages, "main or a costly function (1 function, 200k calls): ai\n");
}

START_TEST(a_kept_function_survives_the_entry_that_would_match_it) {
    profile_untuned("gcc", "layers.c");
    shell_ok(
        "gcc -O2 $(callprof flags --compiler gcc --keep bottom_line --keep top first)"
        " \"$PROGRAMS/flags/layers.c\" -o app");
    ck_assert_str_eq(hooked_functions(), "ai bottom bottom_line costly main stage top ");
}

START_TEST(cpp_names_pass_through_the_shell) {
    profile_untuned("g++", "shapes.cpp");
    rebuild("g++", "shapes.cpp");
    ck_assert_str_eq(hooked_functions(), "main stage ");
}

START_TEST(cpp_names_pass_through_make) {
    profile_untuned("g++", "shapes.cpp");
    shell_ok(
        "cp \"$PROGRAMS/flags/shapes.cpp\" app.cpp && rm app &&"
        " make app CXX=g++ CXXFLAGS=\"-O2 $(callprof flags --compiler g++ first)\"");
    ck_assert_str_eq(hooked_functions(), "main stage ");
}

START_TEST(fortran_procedures_go_by_their_bare_names) {
    profile_untuned("gfortran", "kernel.f90");
    rebuild("gfortran", "kernel.f90");
    ck_assert_str_eq(hooked_functions(), "main physics::stage simulate ");
}

START_TEST(the_flags_of_two_rounds_add_up) {
    profile_untuned("gcc", "layers.c");
    shell_ok(
        "gcc -O2 -finstrument-functions-exclude-function-list=costly"
        " $(callprof flags --compiler gcc first) \"$PROGRAMS/flags/layers.c\" -o app");
    ck_assert_str_eq(hooked_functions(), "ai main stage ");
}

START_TEST(clang_gets_only_flags_that_it_accepts) {
    profile_untuned("gcc", "layers.c");
    const char *messages = rebuild("clang", "layers.c");
    assert_contains(messages, "--throttle");
    assert_contains(messages, "no_instrument_function");
    assert_contains(hooked_functions(), "main ");
}

SUITE(flags) {
    tcase_add_test(tests, one_round_removes_every_layer_of_short_c_functions);
    tcase_add_test(tests, a_kept_function_survives_the_entry_that_would_match_it);
    tcase_add_test(tests, cpp_names_pass_through_the_shell);
    tcase_add_test(tests, cpp_names_pass_through_make);
    tcase_add_test(tests, fortran_procedures_go_by_their_bare_names);
    tcase_add_test(tests, the_flags_of_two_rounds_add_up);
    tcase_add_test(tests, clang_gets_only_flags_that_it_accepts);
}
