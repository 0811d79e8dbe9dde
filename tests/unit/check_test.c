// Tests `callprof check` on binaries of each kind, and its library search against the loader's.
#include "report/binary/loader_cache.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// `program` and `library` build $1 from a few lines of C, with the flags that follow.
static struct outcome after_building(const char *commands) {
    write_file("main.c", "int main(void) { return 0; }\n");
    write_file("part.c", "int part(void) { return 0; }\n");
    return shell(
        "HOOKS='-g -finstrument-functions'; "
        "after() { callprof flags --after-inlining --compiler cc; }; "
        "program() { cc main.c -L. -Wl,--no-as-needed,-rpath-link,. -o \"$@\"; }; "
        "library() { mkdir -p $(dirname $1); "
        "cc -shared -fPIC part.c -L. -Wl,--no-as-needed -o \"$@\"; }; %s",
        commands);
}

static const struct {
    const char *commands;  // they leave `app`
    int status;
    const char *answer;  // with runs of spaces as one
} cases[] = {
    {"program app $HOOKS", 0, "./app yes yes"},
    {"program app $HOOKS -no-pie", 0, "callprof run -o prof -- ./app"},
    {"cc -g -c part.c; ar rc libp.a part.o; program app $HOOKS -Wl,-u,part -lp", 0,
     "1 of 2 source files have no hooks: part.c"},
    {"cc -c part.c; program app $HOOKS part.o -fno-plt", 0, "nor debug information: part."},
    {"cc -g -c part.c; program app $HOOKS part.o -fcf-protection -Wl,-z,ibtplt", 0, "./app partly"},
    {"cc -g -c part.c; program app $HOOKS part.o -fuse-ld=mold", 0, "./app partly"},
    {"program app $HOOKS part.c -O2 -flto", 0, "./app yes yes"},
    {"program app $HOOKS part.c -fuse-ld=lld", 0, "./app yes yes"},
    {"program app $HOOKS part.c -fuse-ld=mold", 0, "./app yes yes"},
    {"program app $HOOKS part.c -mcmodel=large", 0, "./app yes yes"},
    {"clang -pg $HOOKS-after-inlining main.c -o app", 1, "compile without -pg"},
    {"clang -pg $HOOKS-after-inlining -c part.c; program app $HOOKS part.o", 0,
     "no entry hooks (part)"},
    {"cc $HOOKS $PROGRAMS/symbols/resolver.c -o app", 0, "IFUNC resolvers (choose)"},
    {"cc $HOOKS $PROGRAMS/symbols/resolver.c -shared -fPIC -o app", 0, "IFUNC resolvers (choose)"},
    {"program app $HOOKS", 0, "./app has hooks before inlining"},
#ifdef __x86_64__
    {"program app $(after)", 0, "./app has hooks after inlining"},
    {"program app $(after) part.c -O2 -flto", 0, "./app yes yes"},
    {"program app $(after) part.c -fuse-ld=gold", 0, "./app yes yes"},
    {"program app $(after) -s -fuse-ld=lld -Wl,--gc-sections", 0, "./app has hooks after inlining"},
    {"program app $(after) -s -fuse-ld=mold -Wl,--gc-sections", 0,
     "./app has hooks after inlining"},
    {"program app $(after) -c", 0, "link this object file"},
    {"program app $(after) -static", 1, "without -static"},
    {"cc -g -c part.c; program app $(after) part.o", 0,
     "1 of 2 source files have no hooks: part.c"},
    {"cc $HOOKS -c part.c; program app $(after) part.o", 0, "./app yes yes"},
    {"printf '.type f,@function\\nf: ret\\n.size f,1\\n' > own.S; program app $(after) own.S", 0,
     "/own.S. Their time"},
    {": > empty.s; cc $(after) -c empty.s -o app", 1, "./app is not instrumented"},
    {"program a.o -g -flto -c; cc $(after) -flto a.o -o app", 1, "./app is not instrumented"},
    {"printf 'nop; .long __return__ - . - 4\\n' > odd.s; cc $(after) -c odd.s; program app odd.o",
     1, "./app is not instrumented"},
    {"program a.o $(after) -flto -c; cc a.o -o app", 1, "-flto but linked without"},
    {"cc $(after) -flto -c part.c; program a.o $(after) -c; cc a.o part.o -Wl,-u,part -o app", 0,
     "-flto but linked without"},
#endif
    {"program app -g", 1, "./app is not instrumented"},
    {"program app -finstrument-functions", 0, "build with -g"},
    {"program app $HOOKS -s", 0, "is stripped"},
    {"program app $HOOKS; objcopy --only-keep-debug app app.debug; strip app;"
     "objcopy --add-gnu-debuglink=app.debug app",
     0, "./app yes yes"},
    {"program app $HOOKS; truncate -s -100 app", 0, "./app yes no"},
    {"program app $HOOKS -static", 1, "without -static"},
    {"program app $HOOKS -static-pie", 1, "without -static"},
    {"program app $HOOKS; chmod u+s app", 0, "set-user-ID"},
    {"program app $HOOKS -Wl,--dynamic-linker=/no/loader", 1, "/no/loader is missing"},
    {"program app part.c -Dpart=__cyg_profile_func_enter -w", 1, "defines its own"},
    {"program app $HOOKS; printf '\\025' | dd of=app bs=1 seek=18 conv=notrunc", 1, "PowerPC"},
    {"program app $HOOKS -c", 0, "link this object file"},
    {"program app $HOOKS -c -flto", 1, "check the linked program"},
    {"library app $HOOKS", 0, "loads this shared library"},
    {"library liba.so $HOOKS; program app -la -Wl,-rpath,'$ORIGIN'", 0, "liba.so yes yes"},
    {"library liba.so; program app $HOOKS -la -Wl,-rpath,.", 0, "liba.so is not instrumented"},
    {"library liba.so; program app $HOOKS -la", 1, "liba.so, which ./app needs, was not found"},
    {"library liba.so; program app $HOOKS -la -Wl,-rpath,.; : > liba.so", 1, "liba.so is empty"},
    {"printf '#! /bin/sh\\r\\n' > app", 2, "is a script for /bin/sh;"},
    {"mkdir .libs; program .libs/app; echo '#!/bin/sh' > app", 2, "name ./.libs/app"},
    {"program a.o -c; ar rc app a.o", 2, "static library"},
    {"program whole -g; objcopy --only-keep-debug whole app", 2, "only debug information"},
    {"program app; truncate -s 3000 app", 2, "damaged or truncated"},
    {"program app; truncate -s 20 app", 2, "damaged or truncated"},
    {"cp main.c app", 2, "not an ELF file"},
    {"mkdir app", 2, "is a folder"},
    {"mkfifo app", 2, "not a regular file"},
    {"true", 2, "no 'app' in this folder or on PATH"},
    {"mkdir bin; program bin/app $HOOKS; PATH=$PWD/bin:$PATH", 0, "bin/app yes yes"},
};

START_TEST(each_kind_of_file_gets_its_answer) {
    struct outcome outcome = after_building(keep(g_strconcat(
        cases[_i].commands, "; set -o pipefail; callprof check app 2>&1 | tr -s ' '", NULL)));
    assert_contains(outcome.out, cases[_i].answer);
    assert_lacks(outcome.out, "libc.so.6 is");
    ck_assert_int_eq(outcome.status, cases[_i].status);
}

// app needs liba.so, which needs libb.so. Each of the folders one and two has both.
static const char *const searches[] = {
    "program app -la -Wl,--disable-new-dtags,-rpath,'${ORIGIN}/one'; export LD_LIBRARY_PATH=two",
    "program app -la -Wl,--enable-new-dtags,-rpath,'$ORIGIN/one'; export LD_LIBRARY_PATH=two",
    "program app -la -Wl,--enable-new-dtags,-rpath,'$ORIGIN/one'",
    "library one/liba.so -lb -Wl,--enable-new-dtags,-rpath,'$ORIGIN/../two';"
    "program app -la -Wl,--disable-new-dtags,-rpath,'$ORIGIN/one'",
    "program app -la; export LD_LIBRARY_PATH='none;:two'",
    "program app -la; export LD_LIBRARY_PATH=one:two;"
    "printf '\\025' | dd of=one/libb.so bs=1 seek=18 conv=notrunc",
    "program app two/liba.so; export LD_LIBRARY_PATH=one",
};

START_TEST(libraries_are_found_where_the_loader_finds_them) {
    struct outcome outcome = after_building(keep(g_strconcat(
        "library libb.so; library liba.so -lb; mkdir one two; cp *.so one; cp *.so two;",
        searches[_i], "; callprof check app > answer; ldd ./app > listing", NULL)));
    ck_assert_int_eq(outcome.status, 0);
    const char *ours = shell_ok(
        "sed -nE 's/^[^ ]*lib[abc].so[.6]*  .*  //p' answer | sed 's/^-$/missing/' | sort");
    const char *loaders = shell_ok(
        "grep 'lib[abc].so' listing | sed -E 's/.* => |^\\s+//; s/ .0x.*//' | while read -r path; "
        "do realpath -e \"$path\" || echo missing; done | sort");
    assert_contains(ours, "/liba.so\n");
    ck_assert_str_eq(ours, loaders);
}

// Under LD_DEBUG, the loader writes a log for each process in which it runs.
START_TEST(nothing_is_run) {
    struct outcome outcome = after_building(
        "program app $HOOKS; mkdir check ldd;"
        "LD_DEBUG=files LD_DEBUG_OUTPUT=ldd/log ldd ./app;"
        "LD_DEBUG=files LD_DEBUG_OUTPUT=check/log callprof check app");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(shell_ok("cat ldd/*"), "needed by ./app");
    assert_lacks(shell_ok("cat check/*"), "needed by ./app");
    ck_assert_str_eq(shell_ok("ls check | wc -l"), "1\n");
}

START_TEST(the_loaders_cache_is_read_unless_damaged) {
    g_autoptr(GHashTable) cache = loader_cache_read(LOADER_CACHE_PATH);
    const GPtrArray *paths = g_hash_table_lookup(cache, "libc.so.6");
    ck_assert_ptr_nonnull(paths);
    ck_assert(g_file_test(paths->pdata[0], G_FILE_TEST_IS_REGULAR));
    shell_ok("head -c 100 " LOADER_CACHE_PATH " > cut");
    g_autoptr(GHashTable) cut = loader_cache_read("cut");
    ck_assert_uint_eq(g_hash_table_size(cut), 0);
}

SUITE(check) {
    tcase_add_loop_test(tests, each_kind_of_file_gets_its_answer, 0, G_N_ELEMENTS(cases));
    tcase_add_loop_test(tests, libraries_are_found_where_the_loader_finds_them, 0,
                        G_N_ELEMENTS(searches));
    tcase_add_test(tests, nothing_is_run);
    tcase_add_test(tests, the_loaders_cache_is_read_unless_damaged);
}
