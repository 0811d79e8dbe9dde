// The limits of profile.db, and values in it that once led to a crash or a wrong output.
#include <unistd.h>

#include "report/model/limits.h"
#include "report/store/schema.h"
#include "report/store/store.h"
#include "tests/support/every_format.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static void save_changed(const char *sql) {
    sample_save(sample_profile(), "p");
    g_autoptr(sqlite3) database = NULL;
    ck_assert_int_eq(sqlite3_open("p/profile.db", &database), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
}

static void assert_refused(const char *command, const char *cause) {
    struct outcome outcome = shell("%s", command);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, cause);
}

static void assert_every_format_is_written(const struct profile *profile) {
    g_autoptr(GError) error = NULL;
    if (!every_format_write(profile, (struct view){0}, ".", &error)) {
        ck_abort_msg("%s", error->message);
    }
}

static const char *const excesses[][2] = {
    {"UPDATE edges SET ncalls = 1 << 62", "calls add up to over the limit of 2^63"},
    {"UPDATE section_edges SET tottime_ns = 1 << 62", "times add up to over the limit of 2^63 ns"},
    {"UPDATE functions SET func = hex(zeroblob(600000))", "over the limit of 1 MiB"},
    // Rows that are older than a column all take its default.
    {"ALTER TABLE warnings DROP COLUMN message;"
     "WITH RECURSIVE row(id) AS (SELECT 1 UNION SELECT id + 1 FROM row LIMIT 20000)"
     " INSERT INTO warnings (id) SELECT id FROM row;"
     "ALTER TABLE warnings ADD COLUMN message TEXT DEFAULT 'Stored once, and read in every row.'",
     "texts add up to more than the file's size"},
};

START_TEST(a_file_past_a_limit_is_refused_with_the_limit) {
    save_changed(excesses[_i][0]);
    assert_refused("callprof report p --format json", excesses[_i][1]);
}

START_TEST(a_file_larger_than_can_be_written_is_refused) {
    sample_save(sample_profile(), "p");
    ck_assert_int_eq(truncate("p/profile.db", STORE_SIZE_LIMIT + 1), 0);
    assert_refused("callprof report p", "over the limit of 2 GiB");
}

START_TEST(a_merge_whose_sums_would_wrap_is_refused) {
    save_changed("UPDATE edges SET ncalls = 1 << 62 WHERE id = 1");
    shell_ok("callprof report p");
    assert_refused("callprof report p p", "cannot merge these profiles: the calls add up");
}

START_TEST(overlong_names_keep_their_ends_and_load_again) {
    g_autoptr(GString) name = g_string_new("start");
    while (name->len <= LONGEST_TEXT) g_string_append(name, "\xe2\x82\xac");
    g_string_append(name, "end");
    g_autoptr(Profile) profile = sample_profile();
    uint32_t id = sample_add_callee(profile, name->str, 5);
    profile_add_section(profile, 0, name->str);
    ck_assert(g_str_has_suffix(profile_add_section(profile, 0, name->str)->name, "end-2"));
    assert_every_format_is_written(profile);

    g_autoptr(Profile) loaded = store_read("profile/profile.db", ALL_PATHS, NULL);
    ck_assert_ptr_nonnull(loaded);
    const char *func = profile_function(loaded, id)->func;
    ck_assert(g_str_has_prefix(func, "start") && g_str_has_suffix(func, "end"));
    ck_assert(strstr(func, "\xe2\x82\xac...\xe2\x82\xac"));
}

SUITE(damaged_store) {
    tcase_add_loop_test(tests, a_file_past_a_limit_is_refused_with_the_limit, 0,
                        G_N_ELEMENTS(excesses));
    tcase_add_test(tests, a_file_larger_than_can_be_written_is_refused);
    tcase_add_test(tests, a_merge_whose_sums_would_wrap_is_refused);
    tcase_add_test(tests, overlong_names_keep_their_ends_and_load_again);
}
