// Writes pages of differences, and has tests/readers/diff_page.py use them in each browser.
#include "tests/support/browsers.h"
#include "tests/support/fast_profile.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define MARKUP "</script><img src=x onerror=alert(1)>"

// The functions come in another order on each side, so their ids differ.
static void write_changes(void) {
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
    struct outcome outcome = shell(
        "callprof diff '<old>' new --metric self --fail-above 5 --format html -o changes.html");
    ck_assert_int_eq(outcome.status, 1);
}

// Its change is within the sampling error.
static void write_sampled(void) {
    enum { ADDED_NS = 10000000 };
    struct profile *new = fast_profile(true);
    struct edge *edge = fast_profile_edge(new, "main", "work");
    edge->tottime_ns += ADDED_NS;
    edge->worktime_ns += ADDED_NS;
    g_array_index(profile_thread(new, 0)->paths, struct path, 1).tottime_ns += ADDED_NS;
    sample_save(fast_profile(true), "before");
    sample_save(new, "after");
    shell_ok("callprof diff before after --format html -o sampled.html");
}

START_TEST(the_page_colours_each_path_by_its_change_and_keeps_its_place) {
    write_changes();
    write_sampled();
    check_pages(_i, "diff_page");
}

SUITE(diff_html) {
    tcase_add_loop_test(tests, the_page_colours_each_path_by_its_change_and_keeps_its_place, 0,
                        BROWSERS);
}
