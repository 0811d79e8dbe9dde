// Tests what is written for sections: their tables, their list, and the names of those files.
#include "report/folder/folder.h"
#include "report/formats/first_screen.h"
#include "report/store/store.h"
#include "tests/support/csv_table.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// In the section, main calls `leaf` once for each nanosecond.
static void add_section(struct profile *profile, const char *name, uint64_t time_ns) {
    enum { MAIN = 1, LEAF = 3 };
    struct section *section = profile_add_section(profile, 0, name);
    section->wall_ns = time_ns;
    struct edge edge = {
        MAIN, LEAF, time_ns, time_ns, 0, time_ns, time_ns, time_ns, .primitive_ns = time_ns};
    g_array_append_val(section->edges, edge);
}

static struct profile *training_profile(void) {
    struct profile *profile = sample_profile();
    add_section(profile, "train", 9000);
    add_section(profile, "episode_8", 100);
    add_section(profile, "episode_9", 750);
    add_section(profile, "episode_10", 90);
    add_section(profile, "step", 70);
    return profile;
}

static const char *first_screen(const struct profile *profile) {
    ck_assert(folder_write(profile, "p", false, NULL));
    FILE *out = fopen("screen", "w");
    g_autofree char *section_list = folder_section_list("p");
    first_screen_write(out, profile, "p", section_list);
    fclose(out);
    return read_file("screen");
}

START_TEST(a_section_has_the_columns_order_and_ids_of_the_whole) {
    sample_save(sample_profile(), "p");
    ck_assert_str_eq(shell_ok("head -n 1 p/profile-step.csv"), shell_ok("head -n 1 p/profile.csv"));
    struct csv_table whole = csv_table_read("p/profile.csv");
    struct csv_table step = csv_table_read("p/profile-step.csv");
    ck_assert_int_eq(step.rows, 2);
    ck_assert_str_eq(csv_cell(step, 0, "func"), "f");
    ck_assert_uint_eq(csv_nanoseconds(step, 0, "cumtime"), 35);
    ck_assert_str_eq(csv_cell(step, 0, "callers"), "f (2); main (1)");
    ck_assert_str_eq(csv_cell(step, 1, "id"),
                     csv_cell(whole, csv_function_row(whole, "leaf"), "id"));
    shell_ok("callprof report p --section step --format csv | cmp - p/profile-step.csv");
}

START_TEST(the_list_compares_each_section_with_its_like) {
    struct profile *profile = training_profile();
    profile_add_section(profile, 0, "idle");
    sample_save(profile, "p");
    ck_assert_str_eq(
        shell_ok("head -n 2 p/sections.csv"),
        "section,file,pid,start,walltime,vs_median,ncalls,tottime,overhead,hottest,hottest_share,"
        "hottest_id,group,worktime,blocked,preempted\r\n"
        "\"step\",\"profile-step.csv\",40,0.000000001,0.000000035,1.000,4,0.000000035,0.000000007,"
        "\"f\",0.857,2,\"step\",0.000000035,0.000000000,0.000000000\r\n");
    struct csv_table list = csv_table_read("p/sections.csv");
    const char *const ratios[] = {"1.000", "1.000", "1.000", "7.500", "0.900", "2.000", "0.000"};
    ck_assert_int_eq(list.rows, G_N_ELEMENTS(ratios));
    for (int i = 0; i < list.rows; i++) ck_assert_str_eq(csv_cell(list, i, "vs_median"), ratios[i]);
    ck_assert_str_eq(csv_cell(list, 4, "group"), "episode_#");
    ck_assert_str_eq(csv_cell(list, 5, "file"), "profile-step-2.csv");
    ck_assert_str_eq(csv_cell(list, 6, "hottest"), "");
    ck_assert_int_eq(csv_table_read("p/profile-idle.csv").rows, 0);
}

START_TEST(section_files_follow_the_decimal_comma) {
    sample_save(sample_profile(), "p");
    shell_ok("callprof report p --format profile --decimal-comma -o out");
    assert_contains(read_file("out/sections.csv"), ";\"f\";0,857;2;");
    assert_contains(read_file("out/profile-step.csv"), "\"f\";3;1;0,000000030;");
}

START_TEST(any_name_gets_a_file_of_its_own_inside_the_folder) {
    static const struct {
        const char *name, *cell, *file;
    } cases[] = {
        {"a/b", "a/b", "profile-a_b~2.csv"},
        {"a_b", "a_b", "profile-a_b.csv"},
        {"A_B", "A_B", "profile-A_B~4.csv"},
        {"a_b~3", "a_b~3", "profile-a_b~3.csv"},
        {"/../../up", "/../../up", "profile-_.._.._up.csv"},
        {"..", "..", "profile-...csv"},
        {".hidden", ".hidden", "profile-.hidden.csv"},
        {"", "", "profile-.csv"},
        {"=1+1", "'=1+1", "profile-=1+1.csv"},
        {"it's \"so\", no", "it's \"so\", no", "profile-it's _so_, no.csv"},
        {"two\r\nlines\x1b", "two\r\nlines\x1b", "profile-two__lines_.csv"},
        {"bad\xff", "bad\\xff", "profile-bad_xff.csv"},
        {"geo::area", "geo::area", "profile-geo::area.csv"},
        {"訓練 1", "訓練 1", "profile-訓練 1.csv"},
        {"Été", "Été", "profile-Été.csv"},
        {"e\u0301te\u0301", "e\u0301te\u0301", "profile-e\u0301te\u0301~2.csv"},
    };
    struct profile *profile = sample_profile();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) add_section(profile, cases[i].name, i + 1);
    sample_save(profile, "deep/p");
    ck_assert(g_str_has_prefix(read_file("deep/p/sections.csv"), "\xef\xbb\xbf"));
    struct csv_table list = csv_table_read("deep/p/sections.csv");
    for (int i = 0; i < (int)G_N_ELEMENTS(cases); i++) {
        ck_assert_str_eq(csv_cell(list, i + 1, "section"), cases[i].cell);
        ck_assert_str_eq(csv_cell(list, i + 1, "file"), cases[i].file);
        const char *path = keep(g_build_filename("deep/p", cases[i].file, NULL));
        ck_assert_uint_eq(csv_count(csv_table_read(path), 0, "ncalls"), i + 1);
    }
    ck_assert_str_eq(shell_ok("find . -name '*.csv' -printf '%%h\\n' | sort -u"), "./deep/p\n");
    assert_contains(shell_ok("callprof report deep/p --section $'bad\\xff'"), "12 calls");
    assert_contains(shell_ok("callprof report deep/p --section ''"), "8 calls");
}

START_TEST(long_names_that_begin_alike_stay_apart) {
    struct profile *profile = sample_profile();
    g_autoptr(GString) name = g_string_new("x");
    while (name->len < 1000) g_string_append(name, "é");
    for (int i = 1; i <= 3; i++) add_section(profile, name->str, i);
    sample_save(profile, "p");
    struct csv_table list = csv_table_read("p/sections.csv");
    ck_assert_str_eq(csv_cell(list, 1, "section"), name->str);
    for (int i = 1; i <= 3; i++) {
        const char *path = keep(g_build_filename("p", csv_cell(list, i, "file"), NULL));
        ck_assert(g_utf8_validate(path, -1, NULL));
        ck_assert_uint_eq(csv_count(csv_table_read(path), 0, "ncalls"), i);
    }
}

START_TEST(only_a_table_with_other_scripts_gets_a_byte_order_mark) {
    struct profile *profile = training_profile();
    struct edge edge = {.callee = sample_add_callee(profile, "面積", 5), .ncalls = 1};
    g_array_append_val(profile_section(profile, 0)->edges, edge);
    sample_save(profile, "p");
    ck_assert(g_str_has_prefix(read_file("p/profile-step.csv"), "\xef\xbb\xbf"));
    ck_assert(g_str_has_prefix(read_file("p/profile-train.csv"), "func,"));
}

START_TEST(section_files_give_way_to_the_users_own) {
    shell_ok(
        "mkdir -p p/profile-TRAIN.csv; ln -s ../away p/profile-episode_8.csv;"
        " echo mine | tee p/sections.csv > p/profile-step.csv");
    g_autoptr(Profile) profile = training_profile();
    for (int run = 0; run < 2; run++) {
        assert_contains(first_screen(profile), "p/sections~2.csv lists");
        struct csv_table list = csv_table_read("p/sections~2.csv");
        ck_assert_str_eq(csv_cell(list, 0, "file"), "profile-step~2.csv");
        ck_assert_str_eq(csv_cell(list, 1, "file"), "profile-train~2.csv");
        ck_assert_str_eq(csv_cell(list, 2, "file"), "profile-episode_8~2.csv");
    }
    ck_assert_str_eq(shell_ok("cat p/sections.csv p/profile-step.csv"), "mine\nmine\n");
    shell_ok("test -L p/profile-episode_8.csv -a ! -e away");
}

START_TEST(an_earlier_profiles_sections_go_away) {
    sample_save(training_profile(), "p");
    sample_save(sample_profile(), "p");
    ck_assert_str_eq(shell_ok("ls p/profile-*"), "p/profile-step.csv\n");
    g_autoptr(Profile) profile = sample_profile();
    g_array_set_size(profile->sections, 0);
    assert_lacks(first_screen(profile), "ection");
    ck_assert_int_eq(shell("ls p | grep -e ^profile- -e ^sections").status, 1);
}

START_TEST(the_first_screen_leads_to_the_slow_episode) {
    g_autoptr(Profile) profile = training_profile();
    const char *screen = first_screen(profile);
    assert_contains(screen, "6 sections; the slowest is 'train' (9.00 us).\n");
    assert_contains(screen, "'episode_9' took 750 ns; the median of the 3 like it is 100 ns.\n");
    assert_contains(screen, "callprof report p --section episode_9\n");
    assert_contains(screen, "p/sections.csv");
    profile_section(profile, 3)->wall_ns = 199;
    screen = first_screen(profile);
    assert_lacks(screen, "median");
    assert_contains(screen, "callprof report p --section train\n");
}

START_TEST(a_report_helps_to_find_a_section) {
    sample_save(training_profile(), "p");
    assert_contains(shell_ok("callprof report p"), "6 sections; the slowest is 'train'");
    struct outcome outcome = shell("callprof report p --section Episode9");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "did you mean episode_9");
    struct profile *profile = sample_profile();
    g_array_set_size(profile->sections, 0);
    sample_save(profile, "p");
    assert_contains(shell("callprof report p --section step").err, "has no sections; make them");
}

START_TEST(one_section_is_read_without_the_calls_of_the_others) {
    sample_save(training_profile(), "p");
    const char *const wanted[] = {"step", "episode_9", "step-2", "unknown", NULL};
    g_autoptr(Profile) whole = store_read("p/profile.db", 0, NULL);
    struct store_selection selection = {.one_section = true, .section = wanted[_i]};
    g_autoptr(Profile) part = store_read_part("p/profile.db", selection, NULL);
    ck_assert_uint_eq(part->sections->len, 6);
    for (guint i = 0; i < part->sections->len; i++) {
        const struct section *read = profile_section(part, i), *all = profile_section(whole, i);
        ck_assert_uint_eq(read->wall_ns, all->wall_ns);
        ck_assert_uint_eq(read->edges->len, g_strcmp0(all->name, wanted[_i]) ? 0 : all->edges->len);
    }
}

START_TEST(a_section_is_found_under_the_name_that_merging_gave_it) {
    sample_save(training_profile(), "p");
    shell_ok("callprof report p p --section train-2 --format csv | cmp - p/profile-train.csv");
}

SUITE(section_tables) {
    tcase_add_loop_test(tests, one_section_is_read_without_the_calls_of_the_others, 0, 5);
    tcase_add_test(tests, a_section_is_found_under_the_name_that_merging_gave_it);
    tcase_add_test(tests, a_report_helps_to_find_a_section);
    tcase_add_test(tests, a_section_has_the_columns_order_and_ids_of_the_whole);
    tcase_add_test(tests, the_list_compares_each_section_with_its_like);
    tcase_add_test(tests, section_files_follow_the_decimal_comma);
    tcase_add_test(tests, any_name_gets_a_file_of_its_own_inside_the_folder);
    tcase_add_test(tests, long_names_that_begin_alike_stay_apart);
    tcase_add_test(tests, only_a_table_with_other_scripts_gets_a_byte_order_mark);
    tcase_add_test(tests, section_files_give_way_to_the_users_own);
    tcase_add_test(tests, an_earlier_profiles_sections_go_away);
    tcase_add_test(tests, the_first_screen_leads_to_the_slow_episode);
}
