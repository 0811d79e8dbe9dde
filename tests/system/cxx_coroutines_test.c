// C++20 coroutines, whose bodies run in functions that the compiler makes and names.
#include "tests/support/profile_checks.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static void build(const char *compiler, const char *source, const char *flags) {
    shell_ok("%s -std=c++20 -O2 %s \"$PROGRAMS/hosts/%s\" -o app", compiler, flags, source);
}

static void build_as_advised(int index, const char *source) {
    const char *compiler = index ? "clang++" : "g++";
    build(compiler, source, keep(g_strdup_printf("$(callprof flags --compiler %s)", compiler)));
}

START_TEST(a_func_names_a_coroutines_body_too) {
    static const struct {
        const char *pattern, *func;
    } coroutines[] = {
        {"plain", "plain"},
        {"plain(int)", "plain"},
        {"serve", "net::Server::serve"},
        {"net::Server::serve(int)", "net::Server::serve"},
        {"Job generic<long>(long)", "generic"},
        {"local", "local"},
    };
    build_as_advised(_i, "awaiting.cpp");
    for (size_t i = 0; i < G_N_ELEMENTS(coroutines); i++) {
        shell_ok("callprof run -q -o prof --only leaf --only '%s' -- ./app", coroutines[i].pattern);
        assert_profile("prof",
                       keep(g_strdup_printf("%s.%s>leaf=10 >leaf=30 warnings=0", coroutines[i].func,
                                            _i ? "resume" : "Frame.actor")));
    }
}

START_TEST(bodies_without_hooks_give_a_warning) {
    build("clang++", "awaiting.cpp", "-g -finstrument-functions");
    struct outcome outcome = shell("callprof run -o prof --only plain -- ./app");
    assert_contains(outcome.err, "plain is a coroutine");
    assert_contains(query_text("prof", "SELECT kind FROM warnings"), "unhooked_coroutines");
}

SUITE(cxx_coroutines) {
    tcase_add_loop_test(tests, a_func_names_a_coroutines_body_too, 0, 2);
    tcase_add_test(tests, bodies_without_hooks_give_a_warning);
}
