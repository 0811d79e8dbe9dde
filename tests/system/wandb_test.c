// Runs callprof-wandb against the real client, offline or with a stand-in for its server, and reads
// back what it logged.
#include "tests/support/fast_profile.h"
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

static void need_client(void) {
    if (shell(PYTHON "-c 'from importlib.metadata import version; version(\"wandb\")'").status) {
        skip_test("wandb");
    }
}

// Returns what tests/readers/wandb_tables.py prints after `command`.
static const char *logged_by(const char *command) {
    need_client();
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
         "'signature': '1e5', 'overhead': 0.0, 'note': '', 'worktime': 0.25, 'blocked': 0.0, "
         "'preempted': 0.0"),
        "{'func': 'nan', ",
        "{'func': '=1+1', ",
        "{'func': \"'tis\", ",
        "{'func': \"'=x\", ",
        "{'func': 'say \"a\";\\r\\nb,', ",
        "{'func': '面積', ",
        "threads.csv {'pid': 40, 'tid': 41, 'thread': 'worker', ",
        "'via': 'qsort > msort', 'caller_id': 2, 'callee_id': 3, 'worktime': 5e-09, ",
        ("sections.csv {'section': 'step', 'file': 'profile-step.csv', 'pid': 40, 'start': 1e-09, "
         "'walltime': 3.5e-08, 'vs_median': 1.0, 'ncalls': 4, 'tottime': 3.5e-08, 'overhead': "
         "7e-09, 'hottest': 'f', 'hottest_share': 0.857, 'hottest_id': 2, 'group': 'step', "
         "'worktime': 3.5e-08, "),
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

START_TEST(a_child_of_the_training_process_logs_to_its_open_run) {
    sample_save(sample_profile(), "p");
    write_file("train.py",
               "import subprocess, sys, wandb\n"
               "with wandb.init() as run:\n"
               "    run.log({'loss': 2})\n"
               "    command = [sys.executable, sys.argv[1], 'p', '--run-id', run.id]\n"
               "    subprocess.run(command, check=True)\n"
               "    assert run.step == 1\n"
               "    run.log({'loss': 1})\n");
    assert_contains(logged_by(PYTHON "train.py " SCRIPT), "\nprofile.csv 1 5\n");
}

START_TEST(a_service_that_has_ended_is_done_without) {
    sample_save(sample_profile(), "p");
    const char *logged = logged_by("WANDB_SERVICE=3-1-unix-$PWD/gone " PYTHON SCRIPT
                                   "p --project sim --run-id abc123");
    assert_contains(logged, "run sim abc123\n");
}

// Adds a table to the run of tests/readers/wandb_server.py, from a place that has much to tell.
static struct outcome add_to_run_that_is(const char *state) {
    need_client();
    write_file("profile.csv", "ncalls\n1\n");
    write_file("config-defaults.yaml", "size:\n  value: 3\n");
    return shell(OFFLINE
                 "git init -q && git -c user.name=a -c user.email=a@b commit -qm a --allow-empty &&"
                 " HOME=$PWD WANDB_NOTES=mine WANDB_TAGS=new WANDB_SWEEP_ID=other " PYTHON
                 "\"$SOURCE/tests/readers/wandb_server.py\" %s " PYTHON SCRIPT
                 "profile.csv --project sim --run-id abc123 > sent; status=$?;"
                 " sed 's/^file media.table.profile.csv_.*/file TABLE/' sent; exit $status",
                 state);
}

static const char *const endings[][2] = {{"failed", "exit 1\n"}, {"crashed", ""}};

START_TEST(an_existing_run_gains_the_tables_and_nothing_else) {
    struct outcome outcome = add_to_run_that_is(endings[_i][0]);
    ck_assert_msg(outcome.status == 0, "%.1500s", outcome.err);
    const char *rest =
        "file TABLE\nhistory 7 profile.csv\nset config as it was\nset entity team\nset id stored\n"
        "set name abc123\nset project sim\nset tags ['best']\n";
    ck_assert_str_eq(outcome.out, keep(g_strconcat(endings[_i][1], rest, NULL)));
}

START_TEST(a_run_that_another_process_writes_is_left_alone) {
    struct outcome outcome = add_to_run_that_is("running");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "is still running");
    ck_assert_str_eq(outcome.out, "\n");
}

START_TEST(a_client_that_is_too_old_is_refused) {
    write_file("profile.csv", "ncalls\n1\n");
    write_file("wandb.py", "__version__ = '0.19.6'\nclass Error(Exception): pass\n");
    struct outcome outcome = shell("PYTHONPATH=. python3 -S " SCRIPT "profile.csv");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "has wandb 0.19.6, and 0.19.7 or later is needed");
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
    {"echo '\"g\",1' >> p/profile.csv", "p", "line 7: 2 fields, but the header has 20"},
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

START_TEST(empty_counts_stay_empty_and_source_code_is_logged_only_when_named) {
    sample_save(fast_profile(true), "p");
    const char *logged = logged_by(_i ? PYTHON SCRIPT "p p/lines.csv" : PYTHON SCRIPT "p");
    assert_contains(logged, "{'func': 'memcpy', 'ncalls': None, 'ccalls': None, 'tottime': 0.12, ");
    ck_assert_int_eq(
        strstr(logged, "'line': 5, 'tottime': 0.05, 'id': 2, 'text': '-count;'") != NULL, _i);
}

SUITE(wandb) {
    tcase_add_loop_test(tests, empty_counts_stay_empty_and_source_code_is_logged_only_when_named, 0,
                        2);
    tcase_add_loop_test(tests, every_table_arrives_with_numbers_as_numbers_and_names_as_text, 0, 2);
    tcase_add_test(tests, chosen_tables_go_whole_to_a_named_run);
    tcase_add_test(tests, a_python_program_logs_to_the_step_it_is_at);
    tcase_add_test(tests, a_child_of_the_training_process_logs_to_its_open_run);
    tcase_add_test(tests, a_service_that_has_ended_is_done_without);
    tcase_add_loop_test(tests, an_existing_run_gains_the_tables_and_nothing_else, 0,
                        G_N_ELEMENTS(endings));
    tcase_add_test(tests, a_run_that_another_process_writes_is_left_alone);
    tcase_add_test(tests, a_client_that_is_too_old_is_refused);
    tcase_add_test(tests, a_table_saved_by_another_program_reads_the_same);
    tcase_add_loop_test(tests, unusable_input_is_named_before_any_run_is_made, 0,
                        G_N_ELEMENTS(refusals));
}
