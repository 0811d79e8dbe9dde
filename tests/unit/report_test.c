// Tests the command line, the first screen and fitting to a terminal.
#include "report/base/shell_word.h"
#include "report/commands/options.h"
#include "report/formats/first_screen.h"
#include "report/formats/summary.h"
#include "report/model/match.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// A command, and a part of what it prints.
static const char *const successes[][2] = {
    {"callprof report p", "./app exited 0 after 2.41 s; 1 thread, 9 calls"},
    {"callprof report p --sort SELF --top 1 | grep -A1 self%", "89.4  2.00 us  2.10 us    2/1  b"},
    {"callprof report p --callers leaf", "qsort > msort"},
    {"callprof report p --callees main --format csv | tail -1", "\"main\",\"f\",1,1,"},
    {"callprof report p --match LEA --format csv | sed -n 2p", "\"leaf\",1,1,"},
    {"callprof report p p/profile.db --format csv", "\"f\",6,2,0.000000060,0.000000070,"},
    {"mkdir .x; touch .x/profile.db; cp -r p q; callprof report .", "2 processes, 2 threads"},
    {"callprof report p --by thread", "Process 40, thread 41 (worker): 9 calls"},
    {"callprof report p --by process --format csv", "40,\"node1\",\"main\",1,"},
    {"callprof report p p --section step-2",
     "Section step-2 of process 40 alone, which lasted 35 ns: 4 calls"},
    {"callprof report p --format csv --decimal-comma -o /dev/stdout", "\"f\";3;1;0,000000030;"},
    {"cp -r p $'\\xff'; LC_ALL=C callprof report $'\\xff' --match é$'\\xfe'", "holds 'é\\xfe'"},
    {"callprof flags --compiler gfortran", "-finstrument-functions\n"},
    {"CC='env clang' callprof flags", "-finstrument-functions-after-inlining\n"},
    {"callprof help report", "Examples:"},
    {"callprof --version", CALLPROF_VERSION},
};

static const char *const mistakes[][2] = {
    {"callprof reprot", "did you mean report?"},
    {"callprof report", "name the profile"},
    {"callprof report p --nope", "unknown option --nope"},
    {"callprof report p missing -o out", "missing: No such file"},
    {"mkdir empty; callprof report empty", "holds no profile"},
    {"cp -r p q; truncate -s 50 q/profile.db; callprof report . -o out", "q/profile.db is trunc"},
    {"callprof report p --callers laef", "did you mean leaf?"},
    {"callprof report p --section stp", "did you mean step?"},
    {"callprof report p --sort size", "cannot sort by 'size'"},
    {"callprof report p --top -1", "whole number"},
    {"callprof report p --format profile", "needs -o"},
    {"callprof report p -o p/profile.db", "will not replace"},
    {"callprof report p > /dev/full", "No space left"},
    {"callprof flags --compiler no-such-cc", "not found"},
    {"callprof flags --compiler true", "does not answer"},
};

START_TEST(commands_print_their_results) {
    sample_save(sample_profile(), "p");
    const char *out = shell_ok("%s", successes[_i][0]);
    assert_contains(out, successes[_i][1]);
}

START_TEST(mistakes_exit_2_and_name_the_cause) {
    sample_save(sample_profile(), "p");
    struct outcome outcome = shell("%s", mistakes[_i][0]);
    ck_assert_int_eq(outcome.status, 2);
    ck_assert(g_str_has_prefix(outcome.err, "callprof: "));
    assert_contains(outcome.err, mistakes[_i][1]);
    ck_assert(!g_file_test("out", G_FILE_TEST_EXISTS));
}

static const char *first_screen(const struct profile *profile) {
    FILE *out = fopen("screen", "w");
    first_screen_write(out, profile, "my prof", NULL);
    fclose(out);
    return read_file("screen");
}

START_TEST(the_first_screen_advises_only_on_high_overhead) {
    g_autoptr(Profile) profile = sample_profile();
    assert_lacks(first_screen(profile), "callprof run");
    assert_contains(first_screen(profile), "callprof report 'my prof' --callers b\n");
    g_array_index(profile_thread(profile, 0)->edges, struct edge, 6).overhead_ns = 1111;
    assert_contains(first_screen(profile), "at least 2.3x slower");
    assert_contains(first_screen(profile), "\n  callprof run --fast -- ./app\n");
    profile->run = (struct run){"x", "", "sampled", true, .samples = 70, .lost_calls = 2};
    assert_contains(first_screen(profile), "70 samples");
    assert_contains(first_screen(profile), "2 calls were lost");
    assert_lacks(first_screen(profile), "exact");
}

START_TEST(rows_fit_any_terminal_without_control_characters) {
    g_autoptr(Profile) profile = sample_profile();
    sample_add_callee(profile, "\033[2J名前空間::とても長い関数の名前::さらに長い関数の名前::end",
                      9);
    g_autoptr(Table) table = table_new(profile, (struct scope){0});
    for (size_t width = 20; width < 130; width++) {
        struct terminal terminal = {.out = fopen("screen", "w"), .width = width};
        summary_print_rows(&terminal, table, table->rows->len, SORT_CUMTIME, true);
        fclose(terminal.out);
        assert_contains(read_file("screen"), "end");
        assert_lacks(read_file("screen"), "\033");
        shell_ok("test $(LC_ALL=C.UTF-8 wc -L < screen) -le %zu", width);
    }
}

START_TEST(a_shell_word_comes_back_unchanged) {
    const char *text = _i ? "it's $HOME" : "a'\n\033\xff";
    ck_assert_str_eq(shell_ok("printf %%s %s", keep(shell_word(text))), text);
}

START_TEST(func_is_a_name_a_tail_or_a_signature) {
    ck_assert(func_matches("area", "geo::area", "geo::area(int, int)"));
    ck_assert(func_matches("geo::area(int,int)", "geo::area", "geo::area(int, int)"));
    ck_assert(!func_matches("rea", "geo::area", "geo::area(int, int)"));
    ck_assert(!func_matches("geo::area(int)", "geo::area", "geo::area(int, int)"));
}

START_TEST(durations_have_units) {
    uint64_t ns = 0;
    ck_assert(option_duration("--for", "500ms", &ns, NULL) && ns == 500000000);
    ck_assert(option_duration("--for", " 1.5 M", &ns, NULL) && ns == 90 * NS_PER_SECOND);
    const char *const bad[] = {"", "0", "-1s", "nan", "0x10", "5 days", "1,5s"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        ck_assert(!option_duration("--for", bad[i], &ns, NULL));
    }
}

SUITE(report) {
    tcase_add_loop_test(tests, commands_print_their_results, 0, G_N_ELEMENTS(successes));
    tcase_add_loop_test(tests, mistakes_exit_2_and_name_the_cause, 0, G_N_ELEMENTS(mistakes));
    tcase_add_test(tests, the_first_screen_advises_only_on_high_overhead);
    tcase_add_test(tests, rows_fit_any_terminal_without_control_characters);
    tcase_add_loop_test(tests, a_shell_word_comes_back_unchanged, 0, 2);
    tcase_add_test(tests, func_is_a_name_a_tail_or_a_signature);
    tcase_add_test(tests, durations_have_units);
}
