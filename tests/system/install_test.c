// Installs callprof in each way that it offers, and uses it away from the checkout.
#include <stdbool.h>

#include "tests/support/profile_checks.h"

#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Rid of what the make that runs the tests passes down.
#define FRESH_MAKE "env -u MAKEFLAGS -u MAKELEVEL -u DESTDIR make -s LDCONFIG=true "
#define MAKE_THIS_BUILD                                                                            \
    FRESH_MAKE "-C \"$SOURCE\" -o all BUILD=\"$(realpath --relative-to=\"$SOURCE\" '" BUILD_FOLDER \
               "')\" "
#define MAINTAINER "DEBFULLNAME='callprof tests' DEBEMAIL=tests@example.invalid "
#define MOVED "\"$PWD/moved tree\""

static void install_and_move(void) {
    shell_ok(MAKE_THIS_BUILD "install PREFIX=\"$PWD/first\" && mv first " MOVED);
}

// Profiles a program in both ways with the tree at `prefix`, and with nothing of the build.
static void assert_tree_works(const char *prefix) {
    shell_ok(
        "set -e; tree=\"$PWD/%s\"; export PATH=\"$tree/bin:/usr/bin:/bin\"\n"
        "gcc $(callprof flags --compiler gcc) \"$PROGRAMS/hosts/small.c\" -o app\n"
        "callprof run -o launched -- ./app\n"
        "LD_LIBRARY_PATH=\"$tree/lib\" LD_PRELOAD=libcallprof.so ./app\n"
        "mv callprof-app-* preloaded",
        prefix);
    assert_profile("launched", ">main=1 main>leaf=3 warnings=0");
    assert_profile("preloaded", ">main=1 main>leaf=3 warnings=0");
    assert_contains(read_file("preloaded/profile.csv"), "\"leaf\",3,3,");
}

START_TEST(install_puts_each_file_under_destdir_and_prefix) {
    shell_ok("umask 077; " MAKE_THIS_BUILD "install DESTDIR=\"$PWD/it's staged\" PREFIX=/opt/cp");
    ck_assert_str_eq(shell_ok("cd \"it's staged\" && find . -type f ! -path '*/doc/*' "
                              "-printf '%%P %%m\\n' | LC_ALL=C sort"),
                     "opt/cp/bin/callprof 755\n"
                     "opt/cp/bin/callprof-wandb 755\n"
                     "opt/cp/include/callprof.h 644\n"
                     "opt/cp/lib/callprof/callprof-stubs.s 644\n"
                     "opt/cp/lib/callprof/callprof.specs 644\n"
                     "opt/cp/lib/cmake/callprof/callprof-config-version.cmake 644\n"
                     "opt/cp/lib/cmake/callprof/callprof-config.cmake 644\n"
                     "opt/cp/lib/libcallprof.so 644\n"
                     "opt/cp/lib/pkgconfig/callprof.pc 644\n"
                     "opt/cp/libexec/callprof-exit 755\n"
                     "opt/cp/share/bash-completion/completions/callprof 644\n"
                     "opt/cp/share/man/man1/callprof.1 644\n");
    ck_assert_str_eq(shell_ok("find */opt -type d ! -perm 755"), "");
    shell_ok("cmp */opt/cp/share/doc/callprof/docs/files.md \"$SOURCE/docs/files.md\"");
}

START_TEST(uninstall_removes_all_of_ours_and_nothing_else) {
    shell_ok("mkdir -p tree/bin && touch tree/bin/other");
    shell_ok("HOME=$PWD " MAKE_THIS_BUILD "install 'PREFIX=~/tree' && test -x tree/bin/callprof");
    for (int time = 0; time < 2; time++) {
        shell_ok(MAKE_THIS_BUILD "uninstall DESTDIR=\"$PWD\" PREFIX=/tree");
        ck_assert_str_eq(shell_ok("find tree ! -type d -o -name '*callprof*'"), "tree/bin/other\n");
    }
}

START_TEST(the_loaders_cache_is_refreshed_unless_the_install_is_staged) {
    if (shell("test -w /etc/ld.so.cache").status != 0) skip_test("root's rights");
    const char *make = MAKE_THIS_BUILD "LDCONFIG='echo refreshed'";
    assert_contains(shell_ok("%s install PREFIX=\"$PWD\" | tail -n 1", make), "refreshed");
    assert_lacks(shell_ok("%s install DESTDIR=\"$PWD\"", make), "refreshed");
}

START_TEST(a_moved_tree_works) {
    install_and_move();
    assert_tree_works("moved tree");
}

START_TEST(links_to_the_command_and_the_library_work) {
    install_and_move();
    shell_ok("mkdir -p links/{bin,lib} && ln -s " MOVED "/bin/callprof links/bin && ln -s " MOVED
             "/lib/libcallprof.so links/lib");
    assert_tree_works("links");
}

START_TEST(pkg_config_gives_the_header_and_library_of_a_moved_tree) {
    install_and_move();
    const char *query = "PKG_CONFIG_PATH=" MOVED "/lib/pkgconfig pkg-config callprof";
    ck_assert_str_eq(shell_ok("%s --modversion", query), CALLPROF_VERSION "\n");
    shell_ok(
        "flags=$(%s --cflags --libs) && eval gcc -finstrument-functions "
        "'\"$PROGRAMS/install/fixture.c\"' \"$flags\" -o app",
        query);
    shell_ok("LD_LIBRARY_PATH=" MOVED "/lib ./app && mv callprof-app-* prof");
    assert_profile("prof", "main>episode=2 threads=2");
}

static const struct {
    const char *c, *cxx, *options;
} cmake_cases[] = {
    {"gcc", "g++", ""},
    {"clang", "clang++", "-DBUILD_SHARED_LIBS=ON"},
    {"clang", "g++", "-DWITHOUT_KEYWORDS=ON"},
};

static void assert_compiled_with_the_flags_for(const char *source, const char *compiler) {
    const char *flags = shell_ok("printf ' %%s ' \"$(callprof flags --compiler %s)\"", compiler);
    assert_contains(shell_ok("grep 'command.*/%s.o' build/compile_commands.json", source), flags);
}

START_TEST(cmake_instruments_one_library_and_not_its_neighbours) {
    install_and_move();
    shell_ok("cmake -S \"$PROGRAMS/install\" -B build -DCMAKE_PREFIX_PATH=" MOVED
             " -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
             " -DCMAKE_C_COMPILER=%s -DCMAKE_CXX_COMPILER=%s %s",
             cmake_cases[_i].c, cmake_cases[_i].cxx, cmake_cases[_i].options);
    assert_compiled_with_the_flags_for("physics.c", cmake_cases[_i].c);
    assert_compiled_with_the_flags_for("force.cpp", cmake_cases[_i].cxx);
    assert_compiled_with_the_flags_for("damping.f90", "gfortran");
    shell_ok("cmake --build build && cd build && ctest && ./linked && mv callprof-linked-* own");

    const char *rows = "SELECT func, ncalls FROM function_totals ORDER BY func";
    ck_assert_str_eq(query_text("build/prof", rows), "damping|4\nforce|4\nstep|4");
    ck_assert_str_eq(query_text("build/own", rows), "damping|4\nforce|4\nstep|4");
    ck_assert_str_eq(query_text("build/prof", "SELECT name, count FROM timers"), "step|4");
}

#ifdef __x86_64__
static const char *const after_inlining_options[] = {
    "-DWITH=target -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON",
    "-DWITH=function -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON",
    "-DWITH=function -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON -DBUILD_SHARED_LIBS=ON",
    "-DWITH=target -DCMAKE_C_COMPILER=clang",
};

START_TEST(cmake_gives_one_library_hooks_after_inlining) {
    install_and_move();
    shell_ok("cmake -S \"$PROGRAMS/after_inlining\" -B build -DCMAKE_PREFIX_PATH=" MOVED
             " -DCMAKE_BUILD_TYPE=Release %s && cmake --build build",
             after_inlining_options[_i]);
    shell_ok("callprof run -o prof -- build/app");
    assert_profile("prof", ">work=3 work>leaf=30");
    ck_assert_uint_eq(query_number("prof", "SELECT count(*) FROM function_totals"), 2);
}

START_TEST(flags_after_inlining_reach_an_awkward_path_through_the_cache) {
    install_and_move();
    // The test's own folder has a space in its name too.
    const char *flags = shell_ok(
        "set -e; export XDG_CACHE_HOME=$(mktemp -d); trap 'rm -r \"$XDG_CACHE_HOME\"' EXIT\n"
        "flags=$(" MOVED
        "/bin/callprof flags --after-inlining --compiler gcc); echo $flags\n"
        "gcc -O2 $flags \"$PROGRAMS\"/after_inlining/{main,work}.c -o app");
    assert_contains(flags, "/callprof/gcc-");
    shell_ok(MOVED "/bin/callprof run -o prof -- ./app");
    assert_profile("prof", ">main=1 main>work=3 work>leaf=30");

    struct outcome refusal = shell("XDG_CACHE_HOME=\"$PWD/a cache\" " MOVED
                                   "/bin/callprof flags --after-inlining --compiler gcc");
    ck_assert_int_eq(refusal.status, 2);
    assert_contains(refusal.err, "set XDG_CACHE_HOME");
}
#endif

static bool cmake_accepts(const char *version) {
    write_file("CMakeLists.txt", keep(g_strdup_printf("cmake_minimum_required(VERSION 3.19)\n"
                                                      "project(user NONE)\n"
                                                      "find_package(callprof %s REQUIRED)\n"
                                                      "find_package(callprof REQUIRED)\n",
                                                      version)));
    return shell("rm -rf build; cmake -B build -DCMAKE_PREFIX_PATH=" MOVED).status == 0;
}

START_TEST(cmake_checks_the_version) {
    install_and_move();
    ck_assert(cmake_accepts("0.0.1"));
    ck_assert(cmake_accepts(CALLPROF_VERSION " EXACT"));
    ck_assert(cmake_accepts("0.0.1..." CALLPROF_VERSION));
    ck_assert(!cmake_accepts("999"));
    ck_assert(!cmake_accepts("0.0.1 EXACT"));
    ck_assert(!cmake_accepts("0.0.1...0.0.2"));
    ck_assert(!cmake_accepts("0.0.1...<" CALLPROF_VERSION));
}

static void need_dpkg(void) {
    if (shell("command -v dpkg-shlibdeps").status != 0) skip_test("dpkg-dev");
}

START_TEST(the_debian_package_works_and_names_its_dependencies) {
    need_dpkg();
    shell_ok(MAINTAINER MAKE_THIS_BUILD "deb DEB_FOLDER=\"$PWD\"");
    ck_assert_str_eq(shell_ok("dpkg-deb -f callprof_*.deb Version Maintainer"),
                     "Version: " CALLPROF_VERSION
                     "\nMaintainer: callprof tests <tests@example.invalid>\n");
    const char *depends = shell_ok("dpkg-deb -f callprof_*.deb Depends");
    const char *const packages[] = {"libc6 (>= ",  "libdw1",       "libelf1",    "libglib2.0-0",
                                    "libjansson4", "libsqlite3-0", "libunwind8", "zlib1g"};
    for (size_t i = 0; i < G_N_ELEMENTS(packages); i++) assert_contains(depends, packages[i]);
    ck_assert_str_eq(shell_ok("dpkg-deb -c callprof_*.deb | awk '{print $2}' | sort -u"),
                     "root/root\n");
    shell_ok("dpkg-deb -R callprof_*.deb unpacked && cd unpacked && md5sum -c DEBIAN/md5sums");
    assert_tree_works("unpacked/usr");
}

START_TEST(a_package_without_a_maintainer_is_refused) {
    need_dpkg();
    struct outcome outcome =
        shell("unset DEBFULLNAME DEBEMAIL; GIT_CONFIG=/dev/null " MAKE_THIS_BUILD
              "deb DEB_FOLDER=\"$PWD\"");
    ck_assert_int_ne(outcome.status, 0);
    assert_contains(outcome.err, "set DEBFULLNAME and DEBEMAIL");
    ck_assert_str_eq(shell_ok("ls"), "");
}

// The origin is made from the working tree, which need not be a repository itself.
START_TEST(a_clone_builds_with_the_users_compiler_and_flags) {
    shell_ok(
        "set -e; git init -q --bare origin.git\n"
        "git --git-dir=origin.git --work-tree=\"$SOURCE\" add -A\n"
        "git --git-dir=origin.git --work-tree=\"$SOURCE\" -c user.name='callprof tests' "
        "-c user.email=tests@example.invalid -c commit.gpgsign=false commit -q -n -m Snapshot\n"
        "git clone -q \"file://$PWD/origin.git\" clone");
    shell_ok(
        "CC=clang CFLAGS='-O0 -frecord-command-line' CPPFLAGS=-DUSERS_MACRO "
        "LDFLAGS=-Wl,--build-id=0xfeedc0de LDLIBS='-Wl,--no-as-needed -lresolv' " FRESH_MAKE
        "-C clone -j2 install BUILD=build SANITIZE= PREFIX=\"$PWD/tree\"");
    ck_assert_str_eq(shell_ok("git -C clone status --porcelain"), "");
    shell_ok("rm -rf clone");

    const char *const binaries[] = {"bin/callprof", "lib/libcallprof.so", "libexec/callprof-exit"};
    for (size_t i = 0; i < G_N_ELEMENTS(binaries); i++) {
        const char *facts = shell_ok("readelf -n -p .GCC.command.line tree/%s", binaries[i]);
        assert_contains(facts, "clang");
        assert_contains(facts, "-O0");
        assert_contains(facts, "USERS_MACRO");
        assert_contains(facts, "feedc0de");
    }
    assert_contains(shell_ok("readelf -d tree/bin/callprof"), "libresolv");
    assert_lacks(shell_ok("readelf -d tree/lib/libcallprof.so"), "libresolv");
    assert_tree_works("tree");
}

SUITE(install) {
    tcase_add_test(tests, install_puts_each_file_under_destdir_and_prefix);
    tcase_add_test(tests, uninstall_removes_all_of_ours_and_nothing_else);
    tcase_add_test(tests, the_loaders_cache_is_refreshed_unless_the_install_is_staged);
    tcase_add_test(tests, a_moved_tree_works);
    tcase_add_test(tests, links_to_the_command_and_the_library_work);
    tcase_add_test(tests, pkg_config_gives_the_header_and_library_of_a_moved_tree);
    tcase_add_loop_test(tests, cmake_instruments_one_library_and_not_its_neighbours, 0,
                        G_N_ELEMENTS(cmake_cases));
#ifdef __x86_64__
    tcase_add_loop_test(tests, cmake_gives_one_library_hooks_after_inlining, 0,
                        G_N_ELEMENTS(after_inlining_options));
    tcase_add_test(tests, flags_after_inlining_reach_an_awkward_path_through_the_cache);
#endif
    tcase_add_test(tests, cmake_checks_the_version);
    tcase_add_test(tests, the_debian_package_works_and_names_its_dependencies);
    tcase_add_test(tests, a_package_without_a_maintainer_is_refused);
    tcase_add_test(tests, a_clone_builds_with_the_users_compiler_and_flags);
}
