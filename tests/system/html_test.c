// Writes HTML reports, and has tests/readers/html_page.py use them in headless Chromium.
#include "tests/support/fast_profile.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Debian's python3-selenium is for Debian's Python, which may not be the first on PATH.
#define PYTHON "/usr/bin/python3 -B "

// Runs the driver's function `check` on the report of the profile in `p`.
static void check_report(const char *options, const char *check) {
    shell_ok("callprof report p --format html -o report.html %s", options);
    if (shell("command -v chromium && command -v chromedriver && " PYTHON "-c 'import selenium'")
            .status) {
        skip_test("chromium, chromium-driver or python3-selenium");
    }
    shell_ok(PYTHON "\"$SOURCE/tests/readers/html_page.py\" %s", check);
}

static void check_profile(struct profile *profile, const char *options, const char *check) {
    sample_save(profile, "p");
    check_report(options, check);
}

// Adds a thread that calls the first function once.
static void add_thread(struct profile *profile, const char *name, uint64_t time_ns) {
    struct thread *thread = profile_add_thread(profile, 0, 41 + (int)profile->threads->len, name);
    struct edge edge = {NO_FUNCTION, 1, 1, time_ns, 0, 1, time_ns, 1, .primitive_ns = time_ns};
    struct path path = {NO_PARENT, 1, 1, .tottime_ns = time_ns};
    g_array_append_val(thread->edges, edge);
    g_array_append_val(thread->paths, path);
}

START_TEST(the_table_has_the_figures_of_pstats_and_sorts_and_filters) {
    check_profile(sample_profile(), "", "table");
}

START_TEST(callers_and_callees_can_be_followed_and_back_returns) {
    check_profile(sample_profile(), "", "neighbours");
}

START_TEST(the_flame_graph_zooms_highlights_merges_and_folds) {
    check_profile(sample_profile(), "", "flame");
}

START_TEST(the_keyboard_alone_is_enough) {
    check_profile(sample_profile(), "", "keyboard");
}

START_TEST(the_page_follows_the_theme_and_fits_a_phone) {
    check_profile(sample_profile(), "", "appearance");
}

START_TEST(the_page_opens_on_the_named_section_and_offers_each_thread) {
    struct profile *profile = sample_profile();
    add_thread(profile, "helper", 764);
    check_profile(profile, "--section step", "parts");
}

START_TEST(warnings_marks_timers_and_facts_are_shown) {
    struct profile *profile = sample_profile();
    profile->run.lost_calls = 7;
    g_array_index(profile->functions, struct function, 5).throttled = true;
    check_profile(profile, "", "facts");
}

START_TEST(calls_that_were_not_counted_are_left_empty) {
    check_profile(fast_profile(true), "", "uncounted");
}

START_TEST(hostile_names_stay_text) {
    const char *const names[] = {
        "</script><!--<script><img src=x onerror=\"alert('&amp;')\">",
        "__proto__",
        "a\u2028b\x1b[0m\r\n\u202e\u202c\xff",
        "<!-- scripts -->面積",
    };
    struct profile *profile = sample_profile();
    profile->run.command = names[0];
    profile_warn(profile, WARNING_MISUSE, "%s", names[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        profile_set_via(profile, 1, sample_add_callee(profile, names[i], 90000 - i), names[i]);
        add_thread(profile, names[i], 1);
        profile_add_section(profile, 0, names[i]);
        profile_add_timer(profile, NO_PARENT, names[i], 1, 1);
    }
    check_profile(profile, "", "hostile_names");
}

START_TEST(a_profile_without_calls_gives_a_working_page) {
    check_profile(profile_new(), "", "empty");
}

START_TEST(a_very_deep_tree_is_pruned_and_keeps_its_totals) {
    enum { DEPTH = 500000 };
    struct profile *profile = profile_new();
    uint32_t id = profile_add_function(profile, &(struct function){.func = "descend"});
    profile_add_process(profile, &(struct process){.pid = 40, .rank = NO_RANK});
    add_thread(profile, "diver", 1);
    struct thread *thread = profile_thread(profile, 0);
    struct edge recursion = {id, id, .ncalls = DEPTH - 1, .tottime_ns = DEPTH - 1};
    g_array_append_val(thread->edges, recursion);
    for (uint32_t parent = 0; parent < DEPTH - 1; parent++) {
        struct path path = {parent, id, 1, .tottime_ns = 1};
        g_array_append_val(thread->paths, path);
    }
    check_profile(profile, "", "deep");
}

// The sections have more edges than a report holds. The fastest is kept only as it was asked for.
START_TEST(very_many_functions_threads_and_sections_stay_usable) {
    struct profile *profile = sample_profile();
    char name[32];
    for (unsigned i = 0; i < 100000; i++) {
        g_snprintf(name, sizeof name, "work_%u", i);
        sample_add_callee(profile, name, 5000 + i);
    }
    for (unsigned i = 1; i < 1000; i++) add_thread(profile, "idle", 0);
    const GArray *edges = profile_thread(profile, 0)->edges;
    for (unsigned i = 0; i < 10000; i++) {
        g_snprintf(name, sizeof name, "episode_%u", i);
        struct section *section = profile_add_section(profile, 0, name);
        section->wall_ns = 100 + i;
        g_array_append_vals(section->edges, &g_array_index(edges, struct edge, 10), 120);
    }
    check_profile(profile, "--section episode_0", "wide");
}

START_TEST(a_real_run_has_the_counts_of_its_csv) {
    shell_ok(
        "gcc -O2 -g -finstrument-functions -I\"$SOURCE/preload/include\" "
        "\"$SOURCE/scripts/example/train.c\" -lm -o train && "
        "callprof run -q -o p -- ./train");
    check_report("", "same_as_csv");
}

START_TEST(options_that_select_rows_are_refused) {
    sample_save(sample_profile(), "p");
    struct outcome outcome = shell("callprof report p --format html --top 3");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "--top");
    ck_assert_str_eq(outcome.out, "");
}

SUITE(html) {
    tcase_add_test(tests, the_table_has_the_figures_of_pstats_and_sorts_and_filters);
    tcase_add_test(tests, callers_and_callees_can_be_followed_and_back_returns);
    tcase_add_test(tests, the_flame_graph_zooms_highlights_merges_and_folds);
    tcase_add_test(tests, the_keyboard_alone_is_enough);
    tcase_add_test(tests, the_page_follows_the_theme_and_fits_a_phone);
    tcase_add_test(tests, the_page_opens_on_the_named_section_and_offers_each_thread);
    tcase_add_test(tests, warnings_marks_timers_and_facts_are_shown);
    tcase_add_test(tests, calls_that_were_not_counted_are_left_empty);
    tcase_add_test(tests, hostile_names_stay_text);
    tcase_add_test(tests, a_profile_without_calls_gives_a_working_page);
    tcase_add_test(tests, a_very_deep_tree_is_pruned_and_keeps_its_totals);
    tcase_add_test(tests, very_many_functions_threads_and_sections_stay_usable);
    tcase_add_test(tests, a_real_run_has_the_counts_of_its_csv);
    tcase_add_test(tests, options_that_select_rows_are_refused);
}
