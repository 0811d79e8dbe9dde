// Tests that a warning keeps its kind through the store and a merge, and what it casts doubt on.
#include "report/model/doubts.h"
#include "report/model/merge.h"
#include "report/store/schema.h"
#include "report/store/store.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static struct profile *read_after(const char *sql) {
    g_autoptr(sqlite3) database = NULL;
    ck_assert_int_eq(sqlite3_open("profile.db", &database), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    struct profile *profile = store_read("profile.db", 0, NULL);
    ck_assert_ptr_nonnull(profile);
    return profile;
}

START_TEST(every_kind_survives_the_store) {
    struct profile *profile = sample_profile();
    for (enum warning_kind kind = 0; kind < WARNING_KINDS; kind++) {
        ck_assert_ptr_nonnull(warning_kind_name(kind));
        profile_warn(profile, kind, "Number %u.", kind);
    }
    sample_save(profile, "p");
    g_autoptr(Profile) read = store_read("p/profile.db", 0, NULL);
    ck_assert_uint_eq(read->warnings->len, WARNING_KINDS);
    for (guint i = 0; i < WARNING_KINDS; i++) {
        ck_assert_uint_eq(warning_at(read->warnings, i)->kind, i);
    }
}

START_TEST(the_manual_lists_every_kind_under_what_it_doubts) {
    g_autofree char *manual = NULL;
    ck_assert(g_file_get_contents(SOURCE_FOLDER "/docs/files.md", &manual, NULL, NULL));
    static const char *const words[] = {"counts", "callers", "times", "names", "spans"};
    for (enum warning_kind kind = 0; kind < WARNING_KINDS; kind++) {
        g_autoptr(GString) doubted = g_string_new(NULL);
        for (guint bit = 0; bit < G_N_ELEMENTS(words); bit++) {
            if (!(warning_kind_doubts(kind) & 1U << bit)) continue;
            g_string_append_printf(doubted, "%s%s", doubted->len ? ", " : "", words[bit]);
        }
        g_autofree char *row = g_strdup_printf("| `%s` | %s |", warning_kind_name(kind),
                                               doubted->len ? doubted->str : "nothing");
        ck_assert_msg(strstr(manual, row), "docs/files.md lacks %s", row);
    }
}

START_TEST(a_message_that_version_1_never_had_is_unknown) {
    shell_ok("cp '%s/tests/fixtures/profile.db' . && chmod u+w profile.db", SOURCE_FOLDER);
    g_autoptr(Profile) profile = read_after("INSERT INTO warnings (message) VALUES ('misuse')");
    ck_assert_uint_eq(warning_at(profile->warnings, 0)->kind, WARNING_UNKNOWN);
    ck_assert_str_eq(warning_at(profile->warnings, 0)->message, "misuse");
    ck_assert(profile_doubts(profile, DOUBT_COUNTS));
}

START_TEST(a_kind_from_a_later_release_is_unknown) {
    sample_save(sample_profile(), "p");
    shell_ok("cp p/profile.db .");
    g_autoptr(Profile) profile =
        read_after("INSERT INTO warnings (message, kind) VALUES ('Something new.', 'later')");
    ck_assert_uint_eq(warning_at(profile->warnings, 0)->kind, WARNING_UNKNOWN);
}

START_TEST(doubts_follow_from_warnings_and_from_the_run) {
    g_autoptr(Profile) profile = profile_new();
    profile_warn(profile, WARNING_MISUSE, "Harmless.");
    ck_assert(!profile_doubts(profile, DOUBT_EVERYTHING));
    profile_warn(profile, WARNING_MISSING_SYMBOLS, "Stripped.");
    ck_assert(profile_doubts(profile, DOUBT_COUNTS | DOUBT_NAMES));
    ck_assert(!profile_doubts(profile, DOUBT_COUNTS));
    profile->run.lost_calls = 1;
    ck_assert(profile_doubts(profile, DOUBT_COUNTS));
}

START_TEST(a_merge_has_each_message_once_with_its_known_kind) {
    g_autoptr(Profile) sum = profile_new();
    for (int i = 0; i < 2; i++) {
        g_autoptr(Profile) part = sample_profile();
        profile_warn(part, i == _i ? WARNING_LOST_PROCESSES : WARNING_UNKNOWN, "One is lost.");
        profile_merge(sum, part);
    }
    ck_assert_uint_eq(sum->warnings->len, 1);
    ck_assert_uint_eq(warning_at(sum->warnings, 0)->kind, WARNING_LOST_PROCESSES);
}

SUITE(warnings) {
    tcase_add_test(tests, every_kind_survives_the_store);
    tcase_add_test(tests, the_manual_lists_every_kind_under_what_it_doubts);
    tcase_add_test(tests, a_message_that_version_1_never_had_is_unknown);
    tcase_add_test(tests, a_kind_from_a_later_release_is_unknown);
    tcase_add_test(tests, doubts_follow_from_warnings_and_from_the_run);
    tcase_add_loop_test(tests, a_merge_has_each_message_once_with_its_known_kind, 0, 2);
}
