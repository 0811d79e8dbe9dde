// Opens a profile.db of each format version, made from tests/programs/install/fixture.c. The
// counts follow from that program, and the times are those that sqlite3 shows in the file.
#include "report/store/schema.h"
#include "report/store/store.h"
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define FIXTURE SOURCE_FOLDER "/tests/fixtures/profile.db"
#define FIXTURE_2 SOURCE_FOLDER "/tests/fixtures/profile-2.db"

// The given columns of every row, with `|` between cells.
static const char *columns_of(const char *path, const char *names) {
    struct csv_table table = csv_table_read(path);
    g_auto(GStrv) columns = g_strsplit(names, ",", -1);
    GString *text = g_string_new(NULL);
    for (int row = 0; row < table.rows; row++) {
        for (GStrv column = columns; *column; column++) {
            g_string_append(text, csv_cell(table, row, *column));
            g_string_append_c(text, column[1] ? '|' : '\n');
        }
    }
    return keep(g_string_free(text, FALSE));
}

static void unfold_fixture(void) {
    shell_ok("callprof report '%s' --format profile -o prof", FIXTURE);
}

START_TEST(version_1_gives_the_facts_of_its_run) {
    g_autoptr(Profile) profile = store_read(FIXTURE, ALL_PATHS, NULL);
    ck_assert_ptr_nonnull(profile);
    ck_assert_str_eq(profile->run.command, "./app");
    ck_assert_str_eq(profile->run.ending, "exited 0");
    ck_assert_str_eq(profile->run.clock, "wall");
    ck_assert_uint_eq(profile->run.wall_ns, 2576172);
    ck_assert_uint_eq(profile->warnings->len, 0);
    ck_assert_uint_eq(profile->processes->len, 1);
    ck_assert_str_eq(profile_process(profile, 0)->host, "example");
    ck_assert_int_eq(profile_process(profile, 0)->rank, NO_RANK);
    ck_assert_str_eq(profile_function(profile, 1)->build_id,
                     "56875ca7373f5c7086213d2b6237654bf487ef48");
    ck_assert_uint_eq(profile_function(profile, 1)->offset, 5530);
}

START_TEST(version_1_gives_its_functions_callers_and_threads) {
    unfold_fixture();
    ck_assert_str_eq(
        columns_of("prof/profile.csv", "func,ncalls,ccalls,tottime,cumtime,overhead,file,line"),
        "main|1|1|0.000284673|0.000361837|0.000000064|./fixture.c|39\n"
        "episode|2|2|0.000058710|0.000077164|0.000000152|./fixture.c|25\n"
        "worker|1|1|0.000009057|0.000032280|0.000000041|./fixture.c|33\n"
        "factorial|11|3|0.000029434|0.000029434|0.000000384|./fixture.c|11\n"
        "sort_pair|3|3|0.000011372|0.000012243|0.000000124|./fixture.c|19\n"
        "compare|3|3|0.000000871|0.000000871|0.000000054|./fixture.c|15\n");
    ck_assert_str_eq(columns_of("prof/callers.csv", "caller,callee,ncalls,ccalls,cumtime,via"),
                     "|main|1|1|0.000361837|_start > __libc_start_main > __libc_start_call_main\n"
                     "main|episode|2|2|0.000077164|\n"
                     "|worker|1|1|0.000032280|clone3 > start_thread\n"
                     "worker|factorial|1|1|0.000023223|\n"
                     "factorial|factorial|8|3|0.000022793|\n"
                     "episode|sort_pair|3|3|0.000012243|\n"
                     "episode|factorial|2|2|0.000006211|\n"
                     "sort_pair|compare|3|3|0.000000871|qsort_r > msort_with_tmp\n");
    ck_assert_str_eq(columns_of("prof/threads.csv", "pid,tid,thread,func,ncalls"),
                     "31642|31642|app|main|1\n"
                     "31642|31642|app|episode|2\n"
                     "31642|31642|app|sort_pair|3\n"
                     "31642|31642|app|factorial|6\n"
                     "31642|31642|app|compare|3\n"
                     "31642|31643|worker|worker|1\n"
                     "31642|31643|worker|factorial|5\n");
}

START_TEST(version_1_gives_its_sections_and_timers) {
    unfold_fixture();
    ck_assert_str_eq(columns_of("prof/sections.csv", "section,start,walltime,ncalls,tottime"),
                     "episode_1|0.000762217|0.000030377|5|0.000031138\n"
                     "episode_2|0.000813072|0.000002925|7|0.000003377\n");
    ck_assert_str_eq(columns_of("prof/profile-episode_2.csv", "func,ncalls,tottime"),
                     "main|0|0.000000000\n"
                     "episode|0|0.000002455\n"
                     "sort_pair|2|0.000000602\n"
                     "factorial|3|0.000000270\n"
                     "compare|2|0.000000050\n");

    g_autoptr(Profile) profile = store_read(FIXTURE, 0, NULL);
    ck_assert_uint_eq(profile->timers->len, 2);
    const struct timer *timers = (struct timer *)profile->timers->data;
    ck_assert_str_eq(timers[0].name, "episode");
    ck_assert(timers[0].parent == NO_PARENT && timers[0].count == 2 && timers[0].total_ns == 69530);
    ck_assert_str_eq(timers[1].name, "sort");
    ck_assert(timers[1].parent == 0 && timers[1].count == 3 && timers[1].total_ns == 8786);
}

START_TEST(version_1_gives_its_call_paths) {
    ck_assert_str_eq(shell_ok("callprof report '%s' --format folded | LC_ALL=C sort", FIXTURE),
                     "main 284673\n"
                     "main;episode 58710\n"
                     "main;episode;factorial 3175\n"
                     "main;episode;factorial;factorial 2195\n"
                     "main;episode;factorial;factorial;factorial 841\n"
                     "main;episode;sort_pair 11372\n"
                     "main;episode;sort_pair;compare 871\n"
                     "worker 9057\n"
                     "worker;factorial 3466\n"
                     "worker;factorial;factorial 13556\n"
                     "worker;factorial;factorial;factorial 2635\n"
                     "worker;factorial;factorial;factorial;factorial 2094\n"
                     "worker;factorial;factorial;factorial;factorial;factorial 1472\n");
}

START_TEST(version_2_gives_its_functions_sections_and_paths) {
    shell_ok("callprof report '%s' --format profile -o prof", FIXTURE_2);
    ck_assert_str_eq(columns_of("prof/profile.csv", "func,ncalls,ccalls,tottime,cumtime"),
                     "main|1|1|0.000263500|0.000314967\n"
                     "episode|2|2|0.000038277|0.000051466\n"
                     "worker|1|1|0.000011257|0.000022814\n"
                     "factorial|11|3|0.000016644|0.000016645\n"
                     "sort_pair|3|3|0.000007761|0.000008102\n"
                     "compare|3|3|0.000000341|0.000000341\n");
    ck_assert_str_eq(columns_of("prof/sections.csv", "section,ncalls"),
                     "episode_1|5\nepisode_2|7\n");
    ck_assert_str_eq(shell_ok("callprof report '%s' --format folded | grep -c .", FIXTURE_2),
                     "13\n");
    ck_assert_uint_eq(query_number("prof", "SELECT evened_out = 0 FROM run"), 1);
}

static uint64_t evened_out_in(const char *path) {
    g_autoptr(Profile) profile = store_read(path, 0, NULL);
    ck_assert_ptr_nonnull(profile);
    return profile->run.evened_out;
}

static void change(const char *path, const char *sql) {
    g_autoptr(sqlite3) database = NULL;
    ck_assert_int_eq(sqlite3_open(path, &database), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
}

START_TEST(what_version_1_lacks_is_not_measured_and_stays_so) {
    ck_assert_uint_eq(evened_out_in(FIXTURE), NOT_MEASURED);
    unfold_fixture();
    ck_assert_uint_eq(query_number("prof", "PRAGMA user_version"), 2);
    ck_assert_uint_eq(query_number("prof", "SELECT evened_out IS NULL FROM run"), 1);
    ck_assert_uint_eq(evened_out_in("prof/profile.db"), NOT_MEASURED);
}

START_TEST(a_merge_with_an_unmeasured_part_is_not_measured) {
    unfold_fixture();
    change("prof/profile.db", "UPDATE run SET evened_out = 3");
    shell_ok("cp -r prof copy && callprof report prof copy --format profile -o both");
    ck_assert_uint_eq(evened_out_in("both/profile.db"), 6);
    shell_ok("callprof report prof '%s' copy --format profile -o mixed", FIXTURE);
    ck_assert_uint_eq(evened_out_in("mixed/profile.db"), NOT_MEASURED);
}

START_TEST(version_2_may_lack_added_columns_and_hold_unknown_ones) {
    unfold_fixture();
    change("prof/profile.db",
           "ALTER TABLE run DROP COLUMN evened_out; ALTER TABLE edges ADD COLUMN later INTEGER;"
           "CREATE TABLE later (id INTEGER PRIMARY KEY)");
    ck_assert_uint_eq(evened_out_in("prof/profile.db"), NOT_MEASURED);
    change("prof/profile.db", "ALTER TABLE run DROP COLUMN repairs");
    assert_contains(shell("callprof report prof").err, "is damaged: no such column: repairs");
}

SUITE(compatibility) {
    tcase_add_test(tests, version_1_gives_the_facts_of_its_run);
    tcase_add_test(tests, version_1_gives_its_functions_callers_and_threads);
    tcase_add_test(tests, version_1_gives_its_sections_and_timers);
    tcase_add_test(tests, version_1_gives_its_call_paths);
    tcase_add_test(tests, version_2_gives_its_functions_sections_and_paths);
    tcase_add_test(tests, what_version_1_lacks_is_not_measured_and_stays_so);
    tcase_add_test(tests, a_merge_with_an_unmeasured_part_is_not_measured);
    tcase_add_test(tests, version_2_may_lack_added_columns_and_hold_unknown_ones);
}
