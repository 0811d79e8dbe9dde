// Tests the flags of `callprof flags --after-inlining` with gcc, in the ways that people build.
#include "tests/support/profile_checks.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define ALL_CALLS ">main=1 main>work=3 work>leaf=30"

// Runs `commands` among copies of the programs, with the flags in $F.
static const char *build(const char *commands) {
    return shell_ok(
        "set -e; unset MAKEFLAGS MAKELEVEL CC CFLAGS LDFLAGS; cp \"$PROGRAMS\"/after_inlining/* .\n"
        "F=$(callprof flags --after-inlining --compiler gcc)\n%s",
        commands);
}

#ifdef __x86_64__
static void assert_no_row(const char *func) {
    const char *sql =
        keep(g_strdup_printf("SELECT func FROM function_totals WHERE func = '%s'", func));
    ck_assert_str_eq(query_text("prof", sql), "");
}

// Each leaves `app`.
static const char *const builds[] = {
    "gcc -O0 $F main.c work.c -o app",
    "echo 'main: work.o' >Makefile; make CFLAGS=\"-O2 -flto $F\"; mv main app",
    ("cmake -B b -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS=\"$F\" "
     "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON; cmake --build b; mv b/app ."),
    ("meson setup b --buildtype=release -Db_lto=true -Dc_args=\"$F\" -Dc_link_args=\"$F\"; "
     "ninja -C b; mv b/app ."),
    "gcc -O2 $F -c main.c work.c; gcc main.o work.o -o app",
    "gcc -O2 $F -flto -flto-partition=max -pipe main.c work.c -o app",
    "gcc -O2 $F -pipe main.c work.c -o app",
    "gcc -O2 $F $F -pipe main.c work.c -o app",
    "gcc -O2 $F -finstrument-functions main.c work.c -o app",
    "gcc -O2 $F -fno-pie -no-pie -fcf-protection main.c work.c -o app",
    ("echo '.section .note.GNU-stack,\"\"' | tee a.S >b.s; gcc -O2 $F -pipe a.S b.s main.c work.c "
     "-o app"),
    "gcc -O2 $F -S work.c; gcc -O2 $F main.c work.s -o app",
    ("export CCACHE_DIR=$PWD/cache; for i in 1 2; do ccache gcc -O2 $F -c work.c; done; "
     "ccache --print-stats | grep -x 'direct_cache_hit.1'; gcc -O2 $F main.c work.o -o app"),
    "gcc -O2 $F -shared -fPIC work.c -o libwork.so; gcc -O2 $F main.c ./libwork.so -o app",
    "gcc -O2 $F -shared -fPIC -Wl,-z,defs work.c -o libwork.so; gcc -O2 $F loader.c -o app",
    "gcc -O2 $F -ffunction-sections -Wl,--gc-sections -fuse-ld=bfd main.c work.c -o app",
    "gcc -O2 $F -ffunction-sections -Wl,--gc-sections -fuse-ld=gold main.c work.c -o app",
    "gcc -O2 $F -ffunction-sections -Wl,--gc-sections -fuse-ld=lld main.c work.c -o app",
    "gcc -O2 $F -ffunction-sections -Wl,--gc-sections -fuse-ld=mold main.c work.c -o app",
    "gcc -O2 -g -finstrument-functions -c main.c; gcc -O2 $F main.o work.c -o app",
};

START_TEST(each_way_to_build_hooks_the_functions_that_remain) {
    build(builds[_i]);
    shell_ok("./app && test ! -e gmon.out");
    assert_lacks(shell_ok("callprof run -o prof -- ./app 2>&1"), "partly");
    assert_profile("prof", ALL_CALLS " repairs=0 warnings=0");
    assert_no_row("twice");
    assert_contains(shell_ok("callprof check app | tr -s ' '"), "./app yes yes");
}

static const struct {
    const char *commands, *options, *calls;
} programs[] = {
    {"g++ -O0 $F shapes.cpp -o app", "", "main>ask=3 ask>Square::sides=3 Square::sides>give_up=3"},
    {"g++ -O2 $F shapes.cpp -o app", "", "main>ask=3 ask>Square::sides=3 Square::sides>give_up=3"},
    {"gfortran -O0 $F internal.f90 -o app", "", "*>host=1 host>host::add=4"},
    {"gcc -O2 $F twins.c -o app", "", "main>left=1 main>right=2"},
    {"gcc -O2 $F -flto twins.c -o app", "", "main>left=1 main>right=2"},
    {"gcc -O2 $F tail_call.c -o app", "", "main>outer=2 outer>inner=2"},
    {"gcc -O2 $F -foptimize-sibling-calls tail_call.c -o app", "", "main>outer=2 main>inner=2"},
    {"gcc -O2 -g -finstrument-functions -c work.c; gcc -O2 $F main.c work.o -o app", "",
     ALL_CALLS " leaf>twice=30"},
    {"gcc -O2 $F main.c work.c -o app", "--clock cpu", ALL_CALLS},
    {"gcc -O2 $F main.c work.c -o app", "--only leaf", ">leaf=30"},
};

START_TEST(calls_are_counted_under_their_callers) {
    build(programs[_i].commands);
    shell_ok("./app && callprof run -o prof %s -- ./app", programs[_i].options);
    assert_profile("prof", programs[_i].calls);
    assert_totals_agree("prof");
}

START_TEST(a_function_can_be_a_section) {
    build("gcc -O2 $F main.c work.c -o app; callprof run -o prof --section work -- ./app");
    assert_profile("prof", ALL_CALLS);
    ck_assert_str_eq(shell_ok("cat prof/profile-*.csv | grep -c '^\"leaf\",10,'"), "3\n");
}

START_TEST(a_static_program_runs_as_usual) {
    build("for link in -static -static-pie; do gcc -O2 $F $link main.c work.c -o app; ./app; done");
    shell_ok("test ! -e gmon.out");
    assert_contains(shell("callprof run -o prof -- ./app").err, "without -static");
}

START_TEST(code_for_32_bits_gets_no_hooks) {
    const char *symbols = build("gcc -O2 $F -m32 -c work.c; nm work.o");
    assert_contains(symbols, " T work");
    assert_lacks(symbols, "callprof");
}

static const struct {
    const char *commands, *notice;
} gaps[] = {
    {"gcc -O2 -flto $F -c main.c work.c; gcc main.o work.o -o app",
     "nothing was recorded: ./app was compiled with -flto but linked without"},
    {"gcc -O2 -flto $F -c work.c; gcc -O2 $F -c main.c; gcc main.o work.o -o app",
     "callprof: ./app was compiled with -flto but linked without"},
    {"gcc -O2 -g -c work.c; ar rc work.a work.o; gcc -O2 $F main.c work.a -o app",
     "only partly instrumented: the calls in work.c are not counted"},
    {"gcc -O2 -g -c work.c; gcc -O2 -g -finstrument-functions main.c work.o -o app",
     "only partly instrumented: the calls in work.c are not counted"},
    {"gcc -O2 -g main.c work.c -o app",
     "compile with the flags that 'callprof flags --after-inlining'"},
};

START_TEST(a_run_tells_of_code_without_hooks) {
    build(gaps[_i].commands);
    assert_contains(shell_ok("callprof run -o prof -- ./app 2>&1 | tr -s '\\n ' ' '"),
                    gaps[_i].notice);
}
#endif

START_TEST(gcc_for_another_processor_gets_the_ordinary_flags) {
    if (shell("command -v aarch64-linux-gnu-gcc").status != 0) skip_test("aarch64-linux-gnu-gcc");
    struct outcome outcome =
        shell("callprof flags --after-inlining --compiler aarch64-linux-gnu-gcc");
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_str_eq(outcome.out, "-g -finstrument-functions\n");
    assert_contains(outcome.err, "cannot add hooks after inlining");
}

// The commands are taken from the manual.
START_TEST(the_recipe_for_a_python_extension_works) {
    write_file("setup.py",
               "from setuptools import Extension, setup\n"
               "setup(name='extension', ext_modules=[Extension('extension', ['extension.c', "
               "'work.c'])])\n");
    write_file("train.py", "import extension\nfor _ in range(3): assert extension.run() == 100\n");
    build(
        "PATH=$(dirname \"$(command -v callprof)\"):/usr/bin:/bin\n"
        "eval \"$(grep -E '^    .*python3 (setup|train).py' \"$SOURCE/docs/building.md\")\"");
    assert_profile("prof", ">run=3 run>work=3 work>leaf=30");
}

SUITE(after_inlining) {
#ifdef __x86_64__
    tcase_add_loop_test(tests, each_way_to_build_hooks_the_functions_that_remain, 0,
                        G_N_ELEMENTS(builds));
    tcase_add_loop_test(tests, calls_are_counted_under_their_callers, 0, G_N_ELEMENTS(programs));
    tcase_add_test(tests, a_function_can_be_a_section);
    tcase_add_test(tests, a_static_program_runs_as_usual);
    tcase_add_test(tests, code_for_32_bits_gets_no_hooks);
    tcase_add_loop_test(tests, a_run_tells_of_code_without_hooks, 0, G_N_ELEMENTS(gaps));
#endif
    tcase_add_test(tests, gcc_for_another_processor_gets_the_ordinary_flags);
    tcase_add_test(tests, the_recipe_for_a_python_extension_works);
}
