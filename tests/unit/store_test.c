// Tests profile.db: round trips, trimmed call paths and bad files.
#include "report/store/store.h"

#include <unistd.h>

#include "report/store/schema.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static const char *refusal(void) {
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(store_read("p/profile.db", ALL_PATHS, &error));
    assert_contains(error->message, "p/profile.db");
    return keep(g_strdup(error->message));
}

START_TEST(everything_survives_a_round_trip) {
    struct profile *profile = sample_profile();
    profile_warn(profile, WARNING_MISUSE, "Byte \xff.");
    for (int i = 0; i < 70; i++) sample_add_callee(profile, "overload", 3000 + i);
    profile->run.repairs = UINT64_C(1) << 40;
    sample_save(profile, "p");
    profile = store_read("p/profile.db", ALL_PATHS, NULL);
    ck_assert_str_eq(g_array_index(profile->warnings, struct warning, 0).message, "Byte \\xff.");
    ck_assert_uint_eq(profile->run.repairs, UINT64_C(1) << 40);
    ck_assert_int_eq(profile_process(profile, 0)->rank, NO_RANK);
    ck_assert_uint_eq(profile_section(profile, 0)->wall_ns, 35);
    ck_assert_uint_eq(g_array_index(profile->timers, struct timer, 1).total_ns, 30);
    sample_save(profile, "again");
    shell_ok("diff -r p again");
}

START_TEST(any_number_of_paths_keeps_the_totals) {
    sample_save(sample_profile(), "p");
    g_autoptr(Profile) profile = store_read("p/profile.db", _i, NULL);
    const struct thread *thread = profile_thread(profile, 0);
    int kept = 0;
    for (guint i = 0; i < thread->paths->len; i++) {
        kept += g_array_index(thread->paths, struct path, i).function != NO_FUNCTION;
    }
    ck_assert_int_eq(kept, _i);
    ck_assert_uint_eq(paths_total(thread).ncalls, _i ? 9 : 0);
    ck_assert_uint_eq(paths_total(thread).time_ns, _i ? 2236 : 0);
}

START_TEST(a_path_half_a_million_deep_is_stored) {
    struct profile *profile = sample_profile();
    for (uint32_t parent = 8; parent < 500000; parent++) {
        g_array_append_vals(profile_thread(profile, 0)->paths,
                            &(struct path){parent, 2, 1, .tottime_ns = 0}, 1);
    }
    sample_save(profile, "p");
    g_autoptr(Profile) read = store_read("p/profile.db", ALL_PATHS, NULL);
    ck_assert_uint_eq(profile_thread(read, 0)->paths->len, 500001);
}

static const char *const damages[][2] = {
    {"PRAGMA user_version = 99", "newer callprof"},
    {"PRAGMA application_id = 7", "another program's"},
    {"DELETE FROM run", "'run' is empty"},
    {"DELETE FROM functions WHERE id = 2", "impossible 'id'"},
    {"UPDATE edges SET callee = 6", "impossible 'callee'"},
    {"UPDATE edges SET ncalls = -1", "impossible 'ncalls'"},
    {"UPDATE edges SET ncalls = 'many'", "impossible 'ncalls'"},
    {"UPDATE functions SET func = NULL", "impossible 'func'"},
    {"UPDATE functions SET signature = 'f', address = 1", "repeats"},
    {"UPDATE paths SET parent = id", "impossible 'parent'"},
    {"UPDATE paths SET inclusive_ns = 9999 WHERE id = 3", "contradict"},
    {"DROP TABLE vias; CREATE VIEW vias AS SELECT 1 AS id", "no plain table 'vias'"},
    {"ALTER TABLE timers ADD COLUMN more AS (1)", "no plain table 'timers'"},
};

START_TEST(a_damaged_file_is_refused_with_the_cause) {
    sample_save(sample_profile(), "p");
    g_autoptr(sqlite3) database = NULL;
    ck_assert_int_eq(sqlite3_open("p/profile.db", &database), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(database, damages[_i][0], NULL, NULL, NULL), SQLITE_OK);
    const char *cause = refusal();
    assert_contains(cause, damages[_i][1]);
}

START_TEST(truncated_and_foreign_files_are_told_apart) {
    sample_save(sample_profile(), "p");
    shell_ok("cp p/profile.db whole.db && sqlite3 p/profile.db 'PRAGMA journal_mode=WAL'");
    assert_contains(refusal(), "journal_mode=DELETE");
    shell_ok("mv whole.db p/profile.db");
    ck_assert_int_eq(truncate("p/profile.db", 9000), 0);
    assert_contains(refusal(), "truncated: it has 9000 of");
    write_file("p/profile.db", "func,ncalls\n");
    assert_contains(refusal(), "not a callprof profile");
}

START_TEST(the_views_give_the_totals) {
    sample_save(sample_profile(), "p");
    g_autoptr(sqlite3) database = NULL;
    g_autoptr(sqlite3_stmt) query = NULL;
    sqlite3_open("p/profile.db", &database);
    sqlite3_prepare_v2(database,
                       "SELECT f.ncalls, c.ncalls FROM function_totals f, caller_totals c"
                       " WHERE func = 'f' AND caller = 'f' AND callee = 'f'",
                       -1, &query, NULL);
    ck_assert_int_eq(sqlite3_step(query), SQLITE_ROW);
    ck_assert_int_eq(sqlite3_column_int(query, 0), 3);
    ck_assert_int_eq(sqlite3_column_int(query, 1), 2);
}

SUITE(store) {
    tcase_add_test(tests, everything_survives_a_round_trip);
    tcase_add_loop_test(tests, any_number_of_paths_keeps_the_totals, 0, 10);
    tcase_add_test(tests, a_path_half_a_million_deep_is_stored);
    tcase_add_loop_test(tests, a_damaged_file_is_refused_with_the_cause, 0, G_N_ELEMENTS(damages));
    tcase_add_test(tests, truncated_and_foreign_files_are_told_apart);
    tcase_add_test(tests, the_views_give_the_totals);
}
