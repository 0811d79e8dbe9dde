// Keeps the docs, the man page and the bash completion in step with --help and with the code.
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define PAGE "\"$SOURCE/docs/commands.md\""
#define MAN_PAGE "'" BUILD_FOLDER "/packaging/callprof.1'"
#define ON_ONE_LINE " | LC_ALL=C sort -u | paste -s -d ' '"
// Takes the long option from each line that begins with one, as --help and the man page show them.
#define LONG_OPTIONS " | sed -nE 's/^(-., )?(--[a-z-]+).*/\\2/p' | sed /--help/d" ON_ONE_LINE

static GStrv list_commands(void) {
    const char *names =
        shell_ok("callprof --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\) .*/\\1/p'");
    assert_contains(names, "run\nreport\n");
    return g_strsplit(g_strchomp((char *)names), "\n", -1);
}

static const char *options_in_help(const char *program) {
    return shell_ok("PATH=$PATH:$SOURCE/scripts; %s --help | sed -n 's/^  -/-/p'" LONG_OPTIONS,
                    program);
}

static const char *offered(const char *line) {
    return shell_ok(
        "\"$PROGRAMS/install/complete\" \"$SOURCE/scripts/packaging/completion.bash\" '%s'", line);
}

static void assert_documented(const char *program) {
    const char *options = options_in_help(program);
    shell_ok("grep -x '## %s' " PAGE, program);
    ck_assert_str_eq(
        shell_ok("sed -n '/^## %s$/,/^## /s/^| //p' " PAGE " | tr -d '`'" LONG_OPTIONS, program),
        options);
    // Without a margin or line breaks, only an option's own entry begins with it.
    ck_assert_str_eq(shell_ok("groff -man -Tascii -P-cbou -rIN=1n -rLL=900n " MAN_PAGE
                              " | sed -n '/^%s$/I,/^[A-Z]/s/^ -/-/p'" LONG_OPTIONS,
                              program),
                     options);
}

START_TEST(the_page_and_the_man_page_have_exactly_each_commands_options) {
    assert_contains(options_in_help("callprof run"), "--clock --decimal-comma");
    g_auto(GStrv) commands = list_commands();
    for (GStrv command = commands; *command; command++) {
        assert_documented(keep(g_strconcat("callprof ", *command, NULL)));
    }
    assert_documented("callprof-wandb");
}

START_TEST(the_page_has_every_variable_that_the_code_names) {
    const char *names = shell_ok(
        "cd \"$SOURCE\" && grep -rhoE '\"CALLPROF_[A-Z_]+\"' preload symbolizer report | tr -d "
        "'\"'" ON_ONE_LINE);
    assert_contains(names, "CALLPROF_DIR");
    ck_assert_str_eq(shell_ok("grep -oE 'CALLPROF_[A-Z_]+' " PAGE ON_ONE_LINE), names);
}

START_TEST(the_map_of_the_code_has_every_folder) {
    const char *missing = shell_ok(
        "cd \"$SOURCE\" && for folder in preload/*/ report/*/; do"
        " grep -q \"^|.*\\`${folder#*/}\\`\" docs/architecture.md || echo $folder; done");
    ck_assert_str_eq(missing, "");
}

START_TEST(the_readme_links_every_page) {
    const char *missing = shell_ok(
        "cd \"$SOURCE\" && for page in docs/*; do grep -qF \"]($page)\" README.md || echo $page; "
        "done");
    ck_assert_str_eq(missing, "");
}

START_TEST(the_man_page_renders_with_no_warning_and_no_markdown) {
    struct outcome outcome = shell("groff -man -Tutf8 -P-cbou -ww " MAN_PAGE);
    ck_assert_str_eq(outcome.err, "");
    assert_contains(outcome.out, "callprof " CALLPROF_VERSION);
    assert_contains(outcome.out, "callprof bench [OPTION ...] --workload NAME='COMMAND' ...");
    const char *const marks[] = {"`", "](", "|", "##"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) assert_lacks(outcome.out, marks[i]);
}

START_TEST(completion_offers_every_command_and_option) {
    g_auto(GStrv) commands = list_commands();
    for (GStrv command = commands; *command; command++) {
        assert_contains(offered("callprof "), *command);
        const char *expected = shell_ok(
            "printf '%%s\\n' --help %s" ON_ONE_LINE,
            g_strchomp((char *)options_in_help(keep(g_strconcat("callprof ", *command, NULL)))));
        ck_assert_str_eq(offered(keep(g_strdup_printf("callprof %s --", *command))), expected);
    }
}

static const struct {
    const char *line, *offer;
} completions[] = {
    {"callprof re", "report\n"},
    {"callprof --v", "--version\n"},
    {"callprof help fl", "flags\n"},
    {"callprof run --clock ", "cpu sampled wall\n"},
    {"callprof run --clock=s", "sampled\n"},
    {"callprof run --clock=cpu -o out --thr", "--throttle\n"},
    {"callprof run -o ", "folder\n"},
    {"callprof run --only ", "\n"},
    {"callprof run -o out -- gfortra", "gfortran"},
    {"callprof run -q callprof fl", "flags\n"},
    {"callprof bench -L size 1,2 --warm", "--warmup\n"},
    {"callprof bench --baseline ", "file folder\n"},
    {"callprof bench --format ", "csv html json markdown text\n"},
    {"callprof report --format p", "pprof profile pstats\n"},
    {"callprof report --by ", "process rank section thread\n"},
    {"callprof report --sort ", "cumtime func ncalls p99 tottime\n"},
    {"callprof report --decimal-comma fo", "folder\n"},
    {"callprof diff --metric ",
     "blocked ccalls cumtime max ncalls p50 p90 p99 preempted tottime worktime\n"},
};

START_TEST(completion_follows_the_context) {
    shell_ok("mkdir folder && touch file");
    const char *offer = offered(completions[_i].line);
    ck_assert_msg(g_str_has_prefix(offer, completions[_i].offer), "'%s' offers %s",
                  completions[_i].line, offer);
}

SUITE(manual) {
    tcase_add_test(tests, the_page_and_the_man_page_have_exactly_each_commands_options);
    tcase_add_test(tests, the_page_has_every_variable_that_the_code_names);
    tcase_add_test(tests, the_map_of_the_code_has_every_folder);
    tcase_add_test(tests, the_readme_links_every_page);
    tcase_add_test(tests, the_man_page_renders_with_no_warning_and_no_markdown);
    tcase_add_test(tests, completion_offers_every_command_and_option);
    tcase_add_loop_test(tests, completion_follows_the_context, 0, G_N_ELEMENTS(completions));
}
