// A path half a million calls deep goes through every output format.
#include <signal.h>

#include "report/commands/format_table.h"
#include "report/model/slow_calls.h"
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/sample_profile.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

enum { DEPTH = 500000 };

static uint64_t sum_folded(const char *text) {
    uint64_t sum = 0;
    for (const char *end = strchr(text, '\n'); end; end = strchr(text = end + 1, '\n')) {
        sum += g_ascii_strtoull(memrchr(text, ' ', end - text), NULL, 10);
    }
    return sum;
}

// The stack is too small for any recursion over the path, and the files for its square.
static void assert_every_format_shows(const char *func) {
    g_autofree char *list = format_names(FOR_REPORT, LIST_COMMAS);
    g_auto(GStrv) names = g_strsplit(list, ", ", -1);
    for (char **name = names; *name; name++) {
        shell_ok(
            "ulimit -s 1024 -f 200000 && callprof report prof --format %s -o %s &&"
            " find %s -type f -exec zcat -f {} + | grep -qa %s",
            *name, *name, *name, func);
    }
    ck_assert_uint_eq(sum_folded(read_file("folded")),
                      query_number("prof", "SELECT sum(tottime_ns) FROM edges"));
    struct csv_table table = csv_table_read("csv");
    ck_assert_uint_eq(csv_count(table, csv_function_row(table, func), "ncalls"), DEPTH);
    assert_totals_agree("profile");
    assert_contains(shell_ok("ulimit -s 1024 && callprof diff prof profile --metric ncalls"),
                    " 0 changed, 0 new, 0 vanished");
}

START_TEST(from_a_program_that_returns_or_dies_at_the_bottom) {
    variant_build(GCC_O2, "hosts/deep.c", "", "app");
    struct outcome outcome = variant_run(GCC_O2, _i ? "./app die" : "./app");
    ck_assert_int_eq(outcome.status, _i ? 128 + SIGKILL : 0);
    assert_profile("prof", "start>descend=1 descend>descend=499999 lost=0");
    assert_every_format_shows("descend");
}

// As many calls as a timeline holds, each inside the one before.
static void add_deepest_timeline(struct profile *profile, uint32_t function) {
    profile_process(profile, 0)->timeline_least_ns = 1;
    for (uint64_t level = 0; level < TIMELINE_KEPT; level++) {
        struct call call = {.function = function,
                            .tid = profile_thread(profile, 0)->tid,
                            .start_ns = level,
                            .duration_ns = DEPTH - level,
                            .worktime_ns = DEPTH - level};
        g_array_append_val(profile->timeline, call);
    }
}

// A program's own paths are cut far higher up, so only a built profile has every level.
START_TEST(from_a_profile_that_keeps_every_level) {
    struct profile *profile = sample_profile();
    uint32_t id = sample_add_callee(profile, "descend", DEPTH);
    profile_add_timer(profile, NO_PARENT, "descend", 1, 3);
    struct thread *thread = profile_thread(profile, 0);
    // Each call takes 1 ns: the three from main, and the levels below them.
    const uint64_t levels = DEPTH - 3;
    g_array_index(thread->edges, struct edge, thread->edges->len - 1).tottime_ns -= levels;
    g_array_index(thread->paths, struct path, thread->paths->len - 1).tottime_ns -= levels;
    struct edge edge = {
        id, id, .ncalls = levels, .tottime_ns = levels, .ccalls = 1, .cumtime_ns = levels};
    g_array_append_val(thread->edges, edge);
    for (uint64_t i = 0; i < levels; i++) {
        struct path path = {thread->paths->len - 1, id, 1, .tottime_ns = 1};
        g_array_append_val(thread->paths, path);
    }
    add_deepest_timeline(profile, id);
    sample_save(profile, "prof");
    assert_every_format_shows("descend");
    ck_assert_uint_gt(query_number("profile", "SELECT count(*) FROM paths"), DEPTH);
}

SUITE(depth) {
    tcase_add_loop_test(tests, from_a_program_that_returns_or_dies_at_the_bottom, 0, 2);
    tcase_add_test(tests, from_a_profile_that_keeps_every_level);
}
