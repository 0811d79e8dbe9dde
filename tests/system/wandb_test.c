// Runs callprof-wandb against the real client, offline, and reads back what it logged.
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define PYTHON "\"$CALLPROF_TOOLS/bin/python\" "
#define SCRIPT "\"$SOURCE/scripts/callprof-wandb\" "

// Without site-packages, this Python has no wandb.
#define WITHOUT_CLIENT "python3 -I -S " SCRIPT

// Nothing leaves the test's folder.
#define OFFLINE                                                                    \
    "unset \"${!WANDB_@}\"; export WANDB_MODE=offline WANDB_ERROR_REPORTING=false" \
    " WANDB_DIR=\"$PWD\" WANDB_{DATA,CACHE,CONFIG}_DIR=\"$PWD/client\"; "

// Returns what tests/readers/wandb_tables.py prints after `command`.
static const char *logged_by(const char *command) {
    if (shell(PYTHON "-c 'from importlib.metadata import version; version(\"wandb\")'").status) {
        skip_test("wandb");
    }
    return shell_ok(OFFLINE "%s >&2 && " PYTHON "\"$SOURCE/tests/readers/wandb_tables.py\"",
                    command);
}

static void save_with_awkward_names(const char *folder) {
    struct profile *profile = sample_profile();
    const char *const names[] = {"1e5", "nan", "=1+1", "'tis", "'=x", "say \"a\";\r\nb,", "面積"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        sample_add_callee(profile, names[i], 250000000);
    profile_add_section(profile, 0, "訓練 [1]");
    profile_add_section(profile, 0, "評価 [1]");
    profile_add_section(profile, 0, keep(g_strnfill(1000, 'x')));
    sample_save(profile, folder);
}

START_TEST(every_table_arrives_with_numbers_as_numbers_and_names_as_text) {
    save_with_awkward_names("p");
    if (_i) shell_ok("callprof report p --format profile --decimal-comma -o p");
    write_file("p/private.csv", "ncalls\n1\n");
    const char *logged = logged_by(PYTHON SCRIPT "p --project sim");
    const char *const expected[] = {
        "run sim ",
        "\nprofile.csv 0 12\n",
        "\nthreads.csv 0 12\n",
        "\ncallers.csv 0 14\n",
        "\nsections.csv 0 4\n",
        "\nprofile-step.csv 0 2\n",
        "\nprofile-訓練 [1].csv 0 0\n",
        "\nprofile-評価 [1].csv 0 0\n",
        "xxx~",
        ("profile.csv {'func': '1e5', 'ncalls': 3, 'ccalls': 3, 'tottime': 0.25, 'cumtime': 0.25, "
         "'callers': 'main (3)', 'file': '/src/app.c', 'line': 60, 'module': 'app', 'id': 6, "
         "'signature': '1e5', 'overhead': 0.0, 'note': ''}"),
        "{'func': 'nan', ",
        "{'func': '=1+1', ",
        "{'func': \"'tis\", ",
        "{'func': \"'=x\", ",
        "{'func': 'say \"a\";\\r\\nb,', ",
        "{'func': '面積', ",
        "threads.csv {'pid': 40, 'tid': 41, 'thread': 'worker', ",
        "'via': 'qsort > msort', 'caller_id': 2, 'callee_id': 3}",
        ("sections.csv {'section': 'step', 'file': 'profile-step.csv', 'pid': 40, 'start': 1e-09, "
         "'walltime': 3.5e-08, 'vs_median': 1.0, 'ncalls': 4, 'tottime': 3.5e-08, 'overhead': "
         "7e-09, 'hottest': 'f', 'hottest_share': 0.857, 'hottest_id': 2, 'group': 'step'}"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) assert_contains(logged, expected[i]);
    assert_lacks(logged, "private");
}

START_TEST(chosen_tables_go_whole_to_a_named_run) {
    sample_save(sample_profile(), "p");
    shell_ok("{ echo ncalls; seq 10001; } > long.csv");
    const char *logged = logged_by(PYTHON SCRIPT
                                   "p --project sim --run-id abc123 --prefix before/"
                                   " --exclude 'profile-*' long.csv");
    assert_contains(logged, "run sim abc123\n");
    assert_contains(logged, "\nbefore/profile.csv 0 5\n");
    assert_contains(logged, "\nbefore/long.csv {'ncalls': 10001}\n");
    assert_lacks(logged, "before/profile-step.csv");
}

START_TEST(a_python_program_logs_to_the_step_it_is_at) {
    sample_save(sample_profile(), "p");
    write_file("train.py",
               "import runpy, sys, wandb\n"
               "with wandb.init() as run:\n"
               "    run.log({'loss': 2})\n"
               "    runpy.run_path(sys.argv[1])['log_profile'](run, 'p')\n"
               "    assert run.step == 1 and wandb.Table.MAX_ROWS == 10000\n"
               "    run.log({'loss': 1})\n");
    assert_contains(logged_by(PYTHON "train.py " SCRIPT), "\nprofile.csv 1 5\n");
}

START_TEST(a_table_saved_by_another_program_reads_the_same) {
    write_file("saved.csv", "\n Func; NCalls ;TotTime;\n\n;;;\nf; 3 ;2,5E-01;\r\"g\"; \"4\";1\r\n");
    write_file("tabs.csv", "Caller id\tncalls\ttottime\n2\t3.0\t0,125\n");
    const char *logged = logged_by(PYTHON SCRIPT "saved.csv tabs.csv");
    assert_contains(logged, "tabs.csv {'caller_id': 2, 'ncalls': 3, 'tottime': 0.125}\n");
    assert_contains(logged, "saved.csv {'func': 'f', 'ncalls': 3, 'tottime': 0.25}\n");
    assert_contains(logged, "saved.csv {'func': 'g', 'ncalls': 4, 'tottime': 1.0}\n");
}

static const struct {
    const char *preparation, *arguments, *message;
} refusals[] = {
    {":", "p", "cannot import wandb"},
    {":", "missing", "cannot read missing: No such file"},
    {"mkdir empty", "empty", "empty holds no profile"},
    {"cp -r p q", "p q", "its own --prefix"},
    {":", "p --exclude '*'", "leaves no file"},
    {":", "p/profile.db", "p/profile.db is not UTF-8"},
    {": > p/callers.csv", "p", "p/callers.csv, line 1: expected callprof's header"},
    {"echo ncalls,ncalls > t.csv", "t.csv", "a name of its own"},
    {"echo '\"g\",1' >> p/profile.csv", "p", "line 7: 2 fields, but the header has 13"},
    {"printf '\"cut' >> p/profile.csv", "p", "line 7: unexpected end of data"},
    {"printf '\\nncalls\\n1.5' > t.csv", "t.csv", "line 3: ncalls is '1.5'"},
    {"printf 'ncalls,tottime\\n1,nan' > t.csv", "t.csv", "tottime is 'nan'"},
    {"printf 'ncalls;tottime\\n1;1.234' > t.csv", "t.csv", "could be thousands or a fraction"},
};

START_TEST(unusable_input_is_named_before_any_run_is_made) {
    sample_save(sample_profile(), "p");
    struct outcome outcome =
        shell(OFFLINE "%s; " WITHOUT_CLIENT "%s", refusals[_i].preparation, refusals[_i].arguments);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, refusals[_i].message);
    assert_lacks(outcome.err, "Traceback");
}

SUITE(wandb) {
    tcase_add_loop_test(tests, every_table_arrives_with_numbers_as_numbers_and_names_as_text, 0, 2);
    tcase_add_test(tests, chosen_tables_go_whole_to_a_named_run);
    tcase_add_test(tests, a_python_program_logs_to_the_step_it_is_at);
    tcase_add_test(tests, a_table_saved_by_another_program_reads_the_same);
    tcase_add_loop_test(tests, unusable_input_is_named_before_any_run_is_made, 0,
                        G_N_ELEMENTS(refusals));
}
