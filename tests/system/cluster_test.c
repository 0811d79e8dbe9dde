// Ranks that share a folder, under Open MPI and under Slurm's variables.
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

// Shared memory and the loopback interface only.
#define MPIRUN                                                                                     \
    "mpirun --allow-run-as-root --oversubscribe --host localhost --mca plm isolated --mca pml ob1" \
    " --mca btl self,vader --mca oob_tcp_if_include lo"

static void build_mpi_program(void) {
    if (shell("command -v mpirun && command -v mpicc").status != 0) skip_test("Open MPI");
    shell_ok("mpicc -O2 -g -finstrument-functions \"$PROGRAMS/cluster/uneven.c\" -o uneven");
}

static void build_app(void) {
    variant_build(GCC_O2, "hosts/small.c", "", "app");
}

// Runs the ranks from `first` to `last` of a job step, as srun would.
static void srun(int step, int size, int first, int last, const char *command) {
    shell_ok(
        "for rank in $(seq %d %d); do SLURM_JOB_ID=7 SLURM_STEP_ID=%d SLURM_STEP_NUM_TASKS=%d"
        " SLURM_PROCID=$rank callprof run -q -o job -- %s & done; wait",
        first, last, step, size, command);
}

// Returns the messages of merging job/ into prof/.
static const char *merge_job(void) {
    struct outcome outcome = shell("callprof report job --format profile -o prof");
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    return outcome.err;
}

static const char *const mpi_commands[] = {
    MPIRUN " -n 3 callprof run -o job -- ./uneven",
    "callprof run -o job -- " MPIRUN " -n 3 ./uneven",
    MPIRUN " -n 3 -x CALLPROF_DIR=job -x LD_PRELOAD=\"$LIBCALLPROF\" ./uneven",
};

START_TEST(mpi_ranks_are_summed_and_compared) {
    build_mpi_program();
    struct outcome outcome = shell("%s", mpi_commands[_i]);
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    g_auto(GStrv) screens = g_strsplit(outcome.err, "Table:", 0);
    ck_assert_uint_eq(g_strv_length(screens) - 1, _i == 2 ? 0 : 1);
    ck_assert_int_eq(g_file_test("job/rank-2/profile.csv", G_FILE_TEST_EXISTS), _i == 0);
    ck_assert_int_eq(g_file_test("job/profile.csv", G_FILE_TEST_EXISTS), _i == 1);
    ck_assert_str_eq(merge_job(), "");
    assert_profile("prof", "main>step=60 main>nap=1 processes=3");

    struct csv_table table =
        csv_table_parse(shell_ok("callprof report job --by rank --format csv"), ',');
    int step = csv_function_row(table, "step"), nap = csv_function_row(table, "nap");
    ck_assert_uint_eq(csv_count(table, step, "ncalls_min"), 10);
    ck_assert_uint_eq(csv_count(table, step, "ncalls_max"), 30);
    ck_assert_uint_eq(csv_count(table, nap, "slowest_rank"), 1);
    ck_assert_str_eq(csv_cell(table, nap, "slowest_host"), g_get_host_name());
}

static const char *const lone_tasks[] = {
    "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=4",
    "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1",
    "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1 SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=4",
};

START_TEST(a_lone_task_writes_directly_in_the_folder) {
    shell_ok("%s callprof run -o prof -- ./app", lone_tasks[_i]);
    assert_profile("prof", "main>leaf=3");
}

START_TEST(equal_pids_do_not_collide) {
    if (shell("unshare -rpf true").status != 0) skip_test("unshare -rpf");
    shell_ok(
        "for rank in 0 1 2; do PMI_RANK=$rank PMI_SIZE=3 CALLPROF_DIR=job unshare -rpf %s ./app & "
        "done; wait",
        _i ? "callprof run --" : "env LD_PRELOAD=\"$LIBCALLPROF\"");
    merge_job();
    ck_assert_str_eq(
        query_text("prof", "SELECT count(DISTINCT pid), count(DISTINCT rank) FROM processes"),
        "1|3");
}

START_TEST(a_smaller_job_leaves_out_the_earlier_jobs_ranks) {
    srun(0, 4, 0, 3, "./app");
    srun(1, 2, 0, 1, "./app");
    assert_contains(merge_job(), "left out 2 rank folders");
    assert_profile("prof", "main>leaf=6");
}

START_TEST(a_rank_that_wrote_nothing_is_not_filled_in_from_an_earlier_job) {
    srun(0, 3, 0, 2, "./app");
    srun(1, 3, 0, 0, "./app");
    srun(1, 3, 1, 1, "true");
    assert_contains(merge_job(), "only 1 of 3 ranks; the first that it lacks is rank 1");
    ck_assert_str_eq(query_text("prof", "SELECT kind FROM warnings"), "lost_processes");
    assert_profile("prof", "main>leaf=3");
}

START_TEST(the_later_of_a_job_and_a_lone_run_is_read) {
    shell_ok("callprof run -o job -- ./app");
    srun(0, 2, 0, 1, "./app");
    assert_contains(merge_job(), "left out the profile.db");
    assert_profile("prof", "main>leaf=6");
    shell_ok("callprof run -o job -- ./app");
    ck_assert_str_eq(merge_job(), "");
    assert_profile("prof", "main>leaf=3");
}

START_TEST(a_job_can_be_merged_into_its_own_folder) {
    srun(0, 2, 0, 1, "./app");
    shell_ok("callprof report job --format profile -o job");
    ck_assert_str_eq(merge_job(), "");
    assert_profile("prof", "main>leaf=6");
}

START_TEST(a_job_in_progress_is_mentioned_once) {
    srun(0, 2, 0, 1, "./app");
    srun(1, 2, 1, 1, "sh -c 'callprof report job 2>log'");
    ck_assert_str_eq(shell_ok("grep -c 'a run is in progress in job/rank-1' log"), "1\n");
}

START_TEST(the_innermost_launcher_gives_the_rank) {
    shell_ok(
        "for rank in 0 1; do SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0 PMI_RANK=$rank"
        " PMI_SIZE=2 callprof run -o job -- ./app; done");
    ck_assert_str_eq(merge_job(), "");
    ck_assert_str_eq(query_text("prof", "SELECT rank FROM processes"), "0\n1");
}

START_TEST(runs_that_nothing_tells_apart_are_summed_if_they_overlap) {
    const char *variables = _i ? "export PMI_RANK=0 PMI_SIZE=0;" : "";
    shell_ok(
        "%s callprof run -o job -- ./app; for run in 1 2 3; do callprof run -o job -- sh -c"
        " \"./app; touch $run; until test -e 1 -a -e 2 -a -e 3; do sleep .01; done\" & done; wait",
        variables);
    assert_contains(merge_job(), "at the same time");
    assert_profile("prof", "main>leaf=9");
    shell_ok("%s callprof run -o job -- ./app", variables);
    ck_assert_str_eq(merge_job(), "");
    assert_profile("prof", "main>leaf=3");
}

START_TEST(the_records_of_killed_ranks_count_for_their_own_job_alone) {
    const char *killed = "sh -c './app; ./app; kill -9 $PPID'";
    srun(0, 3, 0, 2, "./app");
    srun(1, 3, 0, _i, killed);
    srun(1, 3, _i + 1, 2, "sh -c './app; ./app'");
    assert_lacks(merge_job(), "left out");
    assert_profile("prof", "main>leaf=18");
    srun(1, 3, 0, 2, "./app");
    merge_job();
    assert_profile("prof", "main>leaf=9");
    shell_ok("rm -r $(readlink job/*/*/shared)");
}

START_TEST(records_that_outlast_their_profile_do_not_count_twice) {
    // Putting these copies back leaves what a kill just after the writing would.
    srun(0, 2, 0, 0, "sh -c './app; cp -r job/rank-0 copy'");
    srun(0, 2, 1, 1, "./app");
    shell_ok("cp -r copy/. job/rank-0");
    merge_job();
    assert_profile("prof", "main>leaf=6");
}

SUITE(cluster) {
    tcase_add_checked_fixture(tests, build_app, NULL);
    tcase_add_loop_test(tests, mpi_ranks_are_summed_and_compared, 0, G_N_ELEMENTS(mpi_commands));
    tcase_add_loop_test(tests, a_lone_task_writes_directly_in_the_folder, 0,
                        G_N_ELEMENTS(lone_tasks));
    tcase_add_loop_test(tests, equal_pids_do_not_collide, 0, 2);
    tcase_add_test(tests, the_innermost_launcher_gives_the_rank);
    tcase_add_loop_test(tests, runs_that_nothing_tells_apart_are_summed_if_they_overlap, 0, 2);
    tcase_add_loop_test(tests, the_records_of_killed_ranks_count_for_their_own_job_alone, 1, 3);
    tcase_add_test(tests, records_that_outlast_their_profile_do_not_count_twice);
    tcase_add_test(tests, a_smaller_job_leaves_out_the_earlier_jobs_ranks);
    tcase_add_test(tests, a_rank_that_wrote_nothing_is_not_filled_in_from_an_earlier_job);
    tcase_add_test(tests, the_later_of_a_job_and_a_lone_run_is_read);
    tcase_add_test(tests, a_job_can_be_merged_into_its_own_folder);
    tcase_add_test(tests, a_job_in_progress_is_mentioned_once);
}
