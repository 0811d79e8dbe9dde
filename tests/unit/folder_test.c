// Tests the profile folder: its tables, and what it may and may not replace.
#include "report/folder/folder.h"
#include "report/store/store.h"
#include "tests/support/csv_table.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static void assert_row(struct csv_table table, int row, uint64_t ncalls, uint64_t ccalls,
                       uint64_t tottime_ns, uint64_t cumtime_ns) {
    ck_assert_uint_eq(csv_count(table, row, "ncalls"), ncalls);
    ck_assert_uint_eq(csv_count(table, row, "ccalls"), ccalls);
    ck_assert_uint_eq(csv_nanoseconds(table, row, "tottime"), tottime_ns);
    ck_assert_uint_eq(csv_nanoseconds(table, row, "cumtime"), cumtime_ns);
}

START_TEST(the_tables_have_cprofiles_figures) {
    sample_save(sample_profile(), "p");
    ck_assert(g_str_has_prefix(read_file("p/profile.csv"), "func,ncalls,ccalls,tottime,cumtime,"));
    struct csv_table table = csv_table_read("p/profile.csv");
    assert_row(table, 0, 1, 1, 1, 2236);
    assert_row(table, 1, 2, 1, 200, 2200);
    assert_row(table, 2, 2, 1, 2000, 2100);
    assert_row(table, 3, 3, 1, 30, 35);
    assert_row(table, 4, 1, 1, 5, 5);
    ck_assert_str_eq(csv_cell(table, 3, "callers"), "f (2); main (1)");
    ck_assert_str_eq(csv_cell(table, csv_function_row(table, "leaf"), "note"), "mostly overhead");
    table = csv_table_read("p/callers.csv");
    assert_row(table, csv_edge_row(table, "", "main"), 1, 1, 1, 2236);
    assert_row(table, csv_edge_row(table, "f", "f"), 2, 1, 20, 25);
    assert_row(table, csv_edge_row(table, "b", "a"), 1, 1, 100, 1100);
    ck_assert_str_eq(csv_cell(table, csv_edge_row(table, "f", "leaf"), "via"), "qsort > msort");
    ck_assert_uint_eq(csv_count(csv_table_read("p/threads.csv"), 0, "tid"), 41);
}

START_TEST(a_huge_name_is_cut_between_characters) {
    g_autoptr(GString) name = g_string_new("x");
    while (name->len < 200000) g_string_append(name, "é");
    struct profile *profile = sample_profile();
    sample_add_callee(profile, name->str, 9000);
    sample_save(profile, "p");
    const char *cell = csv_cell(csv_table_read("p/profile.csv"), 1, "func");
    ck_assert(g_utf8_validate(cell, -1, NULL) && strlen(cell) < 32767);
    ck_assert(g_str_has_prefix(read_file("p/profile.csv"), "\xef\xbb\xbf"));
}

START_TEST(a_file_that_is_not_ours_is_never_replaced) {
    sample_save(sample_profile(), "p");
    const char *name = _i ? "profile.db" : "callers.csv";
    struct outcome outcome =
        shell("mkdir out; echo mine > out/%s; callprof report p --format profile -o out", name);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, name);
    ck_assert_str_eq(shell_ok("cat out/*; ls -A out | wc -l"), "mine\n1\n");
}

START_TEST(only_listed_files_inside_the_folder_are_removed) {
    shell_ok("mkdir out; touch outside out/profile-old.csv out/profile-mine.csv");
    g_autoptr(Profile) profile = sample_profile();
    FILE *out = fopen("out/profile.db", "w");
    const char *const listed[] = {"profile-old.csv", _i ? "../outside" : NULL, NULL};
    ck_assert(store_write(out, profile, listed, NULL));
    fclose(out);
    ck_assert_int_eq(shell("callprof report out --format profile -o out").status, _i ? 2 : 0);
    ck_assert_int_eq(g_file_test("out/profile-old.csv", G_FILE_TEST_EXISTS), _i);
    shell_ok("ls outside out/profile-mine.csv");
}

START_TEST(a_failed_write_leaves_what_was_there) {
    sample_save(sample_profile(), "p");
    shell_ok("cp -r p out; echo old > out/table.csv; cp -r out before");
    struct outcome outcome = shell("ulimit -f 8; callprof report p p --format profile -o out");
    assert_contains(outcome.err, "cannot write out/profile.db: File too large");
    ck_assert_int_eq(shell("ulimit -f 0; callprof report p -o out/table.csv").status, 2);
    shell_ok("diff -r before out");
}

START_TEST(writers_at_once_leave_one_whole_profile) {
    sample_save(sample_profile(), "p");
    shell_ok(
        "mkdir out; echo mine > out/notes; for _ in 1 2 3 4 5 6; do all+=' p';"
        " callprof report $all --format profile -o out || touch failed & done; wait;"
        " test ! -e failed -a -e out/notes && callprof report out --format csv | cmp - "
        "out/profile.csv");
}

START_TEST(a_report_never_replaces_a_profile_that_cannot_be_read) {
    sample_save(sample_profile(), "p");
    shell_ok(
        "cp p/profile.db other.db; %s; cp other.db before",
        _i ? "truncate -s 500 other.db" : "printf z | dd of=other.db bs=1 seek=63 conv=notrunc");
    assert_contains(shell("callprof report p -o other.db").err, "will not replace other.db");
    shell_ok("cmp before other.db");
}

START_TEST(a_pstats_file_gives_way_to_a_users_and_replaces_its_own) {
    g_autoptr(Profile) profile = sample_profile();
    shell_ok("mkdir out; echo mine > out/profile.prof");
    for (int i = 0; i < 2; i++) ck_assert(folder_write_with_pstats(profile, "out", false, NULL));
    ck_assert_str_eq(shell_ok("cd out; cat profile.prof; LC_ALL=C ls *.prof"),
                     "mine\nprofile-2.prof\nprofile.prof\n");
}

START_TEST(what_a_killed_writer_left_is_removed_and_a_living_ones_is_not) {
    sample_save(sample_profile(), "p");
    shell_ok(
        "cd p; mkdir .callprof-new-folder; touch .callprof-new-{folder/a,killed,living} "
        ".callprof-lock;"
        " flock .callprof-new-living callprof report . --format profile -o .");
    ck_assert_str_eq(shell_ok("cd p; ls -d .callprof*"), ".callprof-new-living\n");
    shell_ok("callprof report p -o p/table.txt");
    ck_assert_str_eq(shell_ok("find p -name '.callprof*'"), "");
}

SUITE(folder) {
    tcase_add_loop_test(tests, a_report_never_replaces_a_profile_that_cannot_be_read, 0, 2);
    tcase_add_test(tests, a_pstats_file_gives_way_to_a_users_and_replaces_its_own);
    tcase_add_test(tests, what_a_killed_writer_left_is_removed_and_a_living_ones_is_not);
    tcase_add_test(tests, the_tables_have_cprofiles_figures);
    tcase_add_test(tests, a_huge_name_is_cut_between_characters);
    tcase_add_loop_test(tests, a_file_that_is_not_ours_is_never_replaced, 0, 2);
    tcase_add_loop_test(tests, only_listed_files_inside_the_folder_are_removed, 0, 2);
    tcase_add_test(tests, a_failed_write_leaves_what_was_there);
    tcase_add_test(tests, writers_at_once_leave_one_whole_profile);
}
