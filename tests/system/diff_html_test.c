// Writes pages of differences, and has tests/readers/diff_page.py use them in headless Chromium.
#include "tests/support/fast_profile.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Debian's python3-selenium is for Debian's Python, which may not be the first on PATH.
#define PYTHON "/usr/bin/python3 -B "
#define MARKUP "</script><img src=x onerror=alert(1)>"

static void check_page(const char *check) {
    if (shell("command -v chromium && command -v chromedriver && " PYTHON "-c 'import selenium'")
            .status) {
        skip_test("chromium, chromium-driver or python3-selenium");
    }
    shell_ok(PYTHON "\"$SOURCE/tests/readers/diff_page.py\" %s", check);
}

// The functions come in another order on each side, so their ids differ.
START_TEST(the_page_colours_each_path_by_its_change_and_keeps_names_as_text) {
    struct profile *old = sample_profile(), *new = sample_profile();
    sample_add_callee(old, "gone", 20000);
    sample_add_callee(old, "faster", 30000);
    sample_add_callee(old, "same", 25000);
    sample_add_callee(old, MARKUP, 10000);
    sample_add_callee(new, MARKUP, 40000);
    sample_add_callee(new, "same", 25000);
    sample_add_callee(new, "faster", 20000);
    sample_save(old, "<old>");
    sample_save(new, "new");
    struct outcome outcome =
        shell("callprof diff '<old>' new --metric self --fail-above 5 --format html -o diff.html");
    ck_assert_int_eq(outcome.status, 1);
    check_page("changes");
}

START_TEST(a_change_within_the_sampling_error_has_a_mark_and_no_colour) {
    enum { ADDED_NS = 10000000 };
    struct profile *new = fast_profile(true);
    struct edge *edge = fast_profile_edge(new, "main", "work");
    edge->tottime_ns += ADDED_NS;
    edge->worktime_ns += ADDED_NS;
    g_array_index(profile_thread(new, 0)->paths, struct path, 1).tottime_ns += ADDED_NS;
    sample_save(fast_profile(true), "old");
    sample_save(new, "new");
    shell_ok("callprof diff old new --format html -o diff.html");
    check_page("sampled");
}

SUITE(diff_html) {
    tcase_add_test(tests, the_page_colours_each_path_by_its_change_and_keeps_names_as_text);
    tcase_add_test(tests, a_change_within_the_sampling_error_has_a_mark_and_no_colour);
}
