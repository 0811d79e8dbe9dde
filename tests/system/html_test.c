// Writes HTML reports, and has the checks in tests/readers/html_*.py use them in browsers.
#include "report/model/paths.h"
#include "report/store/store.h"
#include "tests/support/browsers.h"
#include "tests/support/fast_profile.h"
#include "tests/support/page_profiles.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Makes `name`.html from the folder `name`.
static void write_report(const char *name, const char *options) {
    shell_ok("callprof report %s --format html -o %s.html %s", name, name, options);
}

static void write_profile(struct profile *profile, const char *name, const char *options) {
    sample_save(profile, name);
    write_report(name, options);
}

// Hiding and searching look at file names too, so those must not depend on where the checkout is.
static void write_run(const char *name, const char *source) {
    shell_ok(
        "gcc -O2 -g -pthread -finstrument-functions -ffile-prefix-map=\"$SOURCE\"=/source "
        "-I\"$SOURCE/preload/include\" \"%s\" -lm -o program && "
        "callprof run -q -o %s -- ./program",
        source, name);
    write_report(name, "");
}

static void write_variants_of_sample(void) {
    write_profile(sample_profile(), "sample", "");
    struct profile *profile = sample_profile();
    page_add_thread(profile, "helper", 764);
    write_profile(profile, "helper", "--section step");
    profile = sample_profile();
    profile->run.lost_calls = 7;
    g_array_index(profile->functions, struct function, 5).throttled = true;
    write_profile(profile, "throttled", "");
    profile = sample_profile();
    profile->run.clock = "cpu";
    profile_blank_unmeasured(profile, 0);
    write_profile(profile, "cpu", "");
}

static void write_fast(void) {
    struct profile *profile = fast_profile(true);
    write_file("inline.h", "void step(void) {\n\t</script><img src=x onerror=alert(1)>\x1b\n}\n");
    // However long that took, the file is older than the program.
    shell_ok("touch -d yesterday inline.h");
    write_profile(profile, "fast", "");
    shell_ok("callprof report fast --format html --no-source -o no-source.html");
}

START_TEST(every_view_works_by_mouse_and_keyboard_and_keeps_its_place) {
    write_variants_of_sample();
    write_fast();
    write_profile(profile_new(), "empty", "");
    write_profile(page_hostile_profile(), "hostile", "");
    write_profile(page_overloads_profile(), "overloads", "");
    write_profile(page_chain_profile(), "chain", "");
    write_profile(page_threads_profile(), "threads", "");
    write_profile(page_stall_profile(), "stall", "");
    write_run("train", "$SOURCE/scripts/example/train.c");
    check_pages(_i, "html_page html_state html_views html_timeline");
}

// As if the run had had room for only so many paths.
static void keep_heaviest_paths(struct profile *profile, guint count) {
    g_autoptr(GArray) ranking = paths_rank(profile);
    ck_assert_uint_gt(ranking->len, count);
    g_autofree struct path_weight *totals = g_new(struct path_weight, profile->threads->len);
    for (guint i = 0; i < profile->threads->len; i++) {
        totals[i] = paths_total(profile_thread(profile, i));
        g_array_set_size(profile_thread(profile, i)->paths, 0);
    }
    ck_assert(paths_restore(profile, g_array_set_size(ranking, count), totals));
}

START_TEST(hiding_in_the_page_gives_the_figures_of_the_option) {
    write_profile(sample_profile(), "sample", "");
    write_fast();
    write_run("tangle", "$PROGRAMS/html/tangle.c");
    struct profile *pruned = store_read("tangle/profile.db", UINT32_MAX, NULL);
    ck_assert_ptr_nonnull(pruned);
    keep_heaviest_paths(pruned, 60);
    write_profile(pruned, "pruned", "");
    check_pages(CHROMIUM, "html_hiding");
}

static void write_deep(void) {
    enum { DEPTH = 500000 };
    struct profile *profile = profile_new();
    uint32_t id = profile_add_function(profile, &(struct function){.func = "descend"});
    profile_add_process(profile, &(struct process){.pid = 40, .rank = NO_RANK});
    page_add_thread(profile, "diver", 1);
    struct thread *thread = profile_thread(profile, 0);
    struct edge recursion = {id, id, .ncalls = DEPTH - 1, .tottime_ns = DEPTH - 1};
    g_array_append_val(thread->edges, recursion);
    for (uint32_t parent = 0; parent < DEPTH - 1; parent++) {
        struct path path = {parent, id, 1, .tottime_ns = 1};
        g_array_append_val(thread->paths, path);
    }
    write_profile(profile, "deep", "");
}

// The sections have more edges than a report holds. The fastest is kept only as it was asked for.
static void write_wide(void) {
    struct profile *profile = sample_profile();
    char name[32];
    for (unsigned i = 0; i < 100000; i++) {
        g_snprintf(name, sizeof name, "work_%u", i);
        sample_add_callee(profile, name, 5000 + i);
    }
    for (unsigned i = 1; i < 1000; i++) page_add_thread(profile, "idle", 0);
    const GArray *edges = profile_thread(profile, 0)->edges;
    for (unsigned i = 0; i < 10000; i++) {
        g_snprintf(name, sizeof name, "episode_%u", i);
        struct section *section = profile_add_section(profile, 0, name);
        section->wall_ns = 100 + i;
        g_array_append_vals(section->edges, &g_array_index(edges, struct edge, 10), 120);
    }
    write_profile(profile, "wide", "--section episode_0");
}

START_TEST(very_deep_and_very_wide_profiles_are_pruned_and_stay_usable) {
    write_deep();
    write_wide();
    check_pages(CHROMIUM, "html_large");
}

START_TEST(no_source_leaves_all_source_text_out_of_the_file) {
    write_fast();
    assert_contains(read_file("fast.html"), "sum += left");
    assert_lacks(read_file("no-source.html"), "sum += left");
    assert_lacks(read_file("no-source.html"), "void work");
    struct outcome outcome = shell("callprof report fast --lines work --no-source");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "--no-source applies only to --format html");
}

START_TEST(source_that_changed_since_the_build_is_left_out) {
    struct profile *profile = fast_profile(true);
    shell_ok("touch -d tomorrow app.c inline.h");
    write_profile(profile, "fast", "");
    const char *page = read_file("fast.html");
    assert_lacks(page, "sum += left");
    assert_contains(page, "was changed after the program was built");
    assert_contains(page, "\"holdsSource\":false");
}

START_TEST(options_that_select_rows_are_refused) {
    sample_save(sample_profile(), "p");
    struct outcome outcome = shell("callprof report p --format html --top 3");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "--top");
    ck_assert_str_eq(outcome.out, "");
}

SUITE(html) {
    tcase_add_loop_test(tests, every_view_works_by_mouse_and_keyboard_and_keeps_its_place, 0,
                        BROWSERS);
    tcase_add_test(tests, very_deep_and_very_wide_profiles_are_pruned_and_stay_usable);
    tcase_add_test(tests, hiding_in_the_page_gives_the_figures_of_the_option);
    tcase_add_test(tests, no_source_leaves_all_source_text_out_of_the_file);
    tcase_add_test(tests, source_that_changed_since_the_build_is_left_out);
    tcase_add_test(tests, options_that_select_rows_are_refused);
}
