// What keeps the cost in step with the number of threads, sections and libraries loses nothing.
#include "tests/support/profile_checks.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

START_TEST(a_library_that_is_loaded_again_is_patched_again) {
    variant_build(GCC_O2, "growth/reloads.c", "-shared -fPIC -DPLUGIN", "plugin.so");
    variant_build(GCC_O2, "growth/reloads.c", "", "app");
    const char *option = _i ? "--only main" : "--throttle";
    ck_assert_str_eq(shell_ok("callprof run -q -o prof %s -- ./app", option),
                     "patched\npatched\npatched\n");
}

START_TEST(plugins_that_take_turns_at_one_address_keep_their_own_counts) {
    variant_build(GCC_O2, "hosts/library.c", "-shared -fPIC -DNAME=plugin", "plugin.so");
    variant_build(GCC_O2, "growth/plugins_in_turn.c", "", "app");
    shell_ok("for i in {0..39}; do cp plugin.so $i.so; done");
    shell_ok("callprof run -q -o prof -- ./app 40 3");
    assert_profile("prof", "main>plugin=2460 plugin>helper=2460 repairs=0 warnings=0");
    // The library N.so is called N + 1 times in each round.
    ck_assert_uint_eq(query_number("prof",
                                   "SELECT count(*) FROM function_totals WHERE func = 'helper'"
                                   " AND ncalls = 3 * (CAST(module AS INTEGER) + 1)"),
                      40);
    assert_totals_agree("prof");
}

static const char *const scenarios[] = {"directly", "uncounted", "resumed", "in_thread"};
static const char *const clocks[] = {"wall", "sampled"};

static uint64_t count_sections(const char *name, int leaf_calls) {
    return query_number(
        "prof", keep(g_strdup_printf(
                    "SELECT count(*) FROM sections WHERE name GLOB '%s*' AND %d = (SELECT"
                    " total(ncalls) FROM section_edges JOIN functions ON functions.id = callee"
                    " WHERE section = sections.id AND func = 'leaf')",
                    name, leaf_calls)));
}

START_TEST(a_section_finds_calls_of_functions_that_had_been_quiet) {
    variant_build(GCC_O2, "growth/quiet_sections.c", "", "app");
    shell_ok("callprof run -q -o prof --clock %s -- ./app %s", clocks[_i % 2], scenarios[_i / 2]);
    ck_assert_uint_eq(count_sections("busy", 1), 20);
    ck_assert_uint_eq(count_sections("quiet", 0), 60);
    ck_assert_uint_eq(count_sections("all", 20), 1);
}

START_TEST(each_section_left_open_holds_what_came_after_its_own_start) {
    variant_build(GCC_O2, "growth/quiet_sections.c", "", "app");
    shell("callprof run -q -o prof --clock %s -- ./app leave_open", clocks[_i]);
    ck_assert_uint_eq(count_sections("all", 4), 1);
    ck_assert_uint_eq(count_sections("first", 3), 1);
    ck_assert_uint_eq(count_sections("second", 2), 1);
}

// Writes app.c, in which `work` calls `count` functions that each call `leaf`, and then `rest`.
static void write_large_program(int count, const char *rest) {
    g_autoptr(GString) source = g_string_new("#include <pthread.h>\nvoid leaf(void) {}\n");
    for (int i = 0; i < count; i++)
        g_string_append_printf(source, "void f%d(void) { leaf(); }\n", i);
    g_string_append(source, "void *work(void *unused) {\n");
    for (int i = 0; i < count; i++) g_string_append_printf(source, "f%d();\n", i);
    g_string_append_printf(source, "return unused; }\n%s", rest);
    write_file("app.c", source->str);
}

START_TEST(sections_are_exact_among_thousands_of_edges) {
    enum { FUNCTIONS = 1500 };
    write_large_program(FUNCTIONS,
                        "void quiet(void) {} void here(void) { work(0); }\n"
                        "void elsewhere(void) { pthread_t thread;\n"
                        "pthread_create(&thread, 0, work, 0); pthread_join(thread, 0); }\n"
                        "int main(void) { work(0); quiet(); here(); elsewhere(); quiet(); }\n");
    shell_ok(
        "gcc -finstrument-functions app.c -o app && "
        "callprof run -q -o prof --section quiet --section here --section elsewhere -- ./app");
    ck_assert_uint_eq(count_sections("quiet", 0), 2);
    ck_assert_uint_eq(count_sections("here", FUNCTIONS), 1);
    ck_assert_uint_eq(count_sections("elsewhere", FUNCTIONS), 1);
}

START_TEST(large_threads_hand_their_tables_on_sooner) {
    write_large_program(1000,
                        "int main(void) { for (int i = 0; i < 200; i++) { pthread_t thread;\n"
                        "pthread_create(&thread, 0, work, 0); pthread_join(thread, 0); } }\n");
    shell_ok("gcc -finstrument-functions app.c -o app && callprof run -q -o prof -- ./app");
    assert_profile("prof", ">work=200 *>leaf=200000 threads=34..60 lost=0");
    assert_totals_agree("prof");
}

SUITE(growth) {
    tcase_add_loop_test(tests, a_library_that_is_loaded_again_is_patched_again, 0, 2);
    tcase_add_test(tests, plugins_that_take_turns_at_one_address_keep_their_own_counts);
    tcase_add_loop_test(tests, a_section_finds_calls_of_functions_that_had_been_quiet, 0,
                        2 * G_N_ELEMENTS(scenarios));
    tcase_add_loop_test(tests, each_section_left_open_holds_what_came_after_its_own_start, 0, 2);
    tcase_add_test(tests, sections_are_exact_among_thousands_of_edges);
    tcase_add_test(tests, large_threads_hand_their_tables_on_sooner);
}
