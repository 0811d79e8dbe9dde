// Compares the lengths, the slowest calls and the timeline that a record holds with the true ones,
// under a fake clock.
#include <math.h>

#include "report/model/lengths.h"
#include "report/model/slow_calls.h"
#include "report/record/reader.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

enum { CALLS = 30000, DISTRIBUTIONS = 4, MS = 1000 * 1000 };

// The record is read here, since the launcher would end its open calls by the real clock.
static struct profile *read_record(void) {
    struct profile *profile = profile_new();
    struct symbolizer *symbolizer = symbolizer_new(false);
    g_autoptr(GError) error = NULL;
    const char *path = shell_ok("find callprof-app-* -name '*.record' -printf %%p");
    ck_assert_msg(record_read(path, symbolizer, profile, &error), "%s",
                  error ? error->message : "");
    symbolizer_free(symbolizer);
    return profile;
}

// The script is in the language of tests/programs/accounting/lengths.c.
static struct profile *play(int variant, const char *script) {
    variant_build(GCC_O2, "accounting/fake_clock.c",
                  "-shared -fPIC -Wl,-soname,libfake.so"
                  " -Wl,--version-script=\"$PROGRAMS/accounting/fake_clock.map\"",
                  "libfake.so");
    variant_build(variant, "accounting/lengths.c", "-L. -lfake -Wl,-rpath,'$ORIGIN'", "app");
    write_file("script", keep(g_strconcat(script, " k0", NULL)));
    shell("CALLPROF_CLOCK=monotonic LD_PRELOAD=\"$LIBCALLPROF\" ./app < script");
    return read_record();
}

static uint32_t id_of(const struct profile *profile, const char *func) {
    uint32_t id = 1;
    while (!g_str_equal(profile_function(profile, id)->func, func)) id++;
    return id;
}

static uint64_t draw(GRand *random, int distribution) {
    double unit = g_rand_double(random);
    switch (distribution) {
    case 0:
        return 1000 + (uint64_t)(unit * 50000);
    case 1:
        return (uint64_t)(1000 * exp(unit * 14));
    case 2:
        return (uint64_t)(2000 / pow(1 - unit, 1.2));
    default:
        return unit < 0.7 ? 100 : (uint64_t)(unit * 900000);
    }
}

static int compare_lengths(const void *left, const void *right) {
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

// Returns them sorted.
static const uint64_t *add_calls(GString *script, char first_kind, int distribution, guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint64_t *lengths = (uint64_t *)keep((char *)g_new(uint64_t, CALLS));
    for (int i = 0; i < CALLS; i++) {
        lengths[i] = draw(random, distribution);
        char kind = i % 7 ? 'c' : 'r';
        g_string_append_printf(script, " %c%" G_GUINT64_FORMAT, i ? kind : first_kind, lengths[i]);
    }
    qsort(lengths, CALLS, sizeof *lengths, compare_lengths);
    return lengths;
}

static void assert_percentiles(const struct lengths *found, const uint64_t *sorted) {
    static const unsigned percents[] = {50, 90, 99};
    for (size_t i = 0; i < G_N_ELEMENTS(percents); i++) {
        size_t rank = CALLS * percents[i] / 100;
        double exact = (double)sorted[rank - 1];
        ck_assert_double_eq_tol((double)lengths_percentile(found, percents[i]).ns, exact,
                                exact / 25);
    }
}

static GArray *slowest_of(const struct profile *profile, const char *func) {
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(struct slow_call));
    for (guint i = 0; i < profile->slowest->len; i++) {
        const struct slow_call *slow = profile_slow_call(profile, i);
        if (slow->call.function == id_of(profile, func)) g_array_append_vals(calls, slow, 1);
    }
    return calls;
}

START_TEST(percentiles_are_near_and_the_slowest_calls_exact) {
    g_autoptr(GString) script = g_string_new("");
    const uint64_t *sorted = add_calls(script, 'c', _i % DISTRIBUTIONS, _i);
    g_autoptr(Profile) profile =
        play(_i < DISTRIBUTIONS ? GCC_O2 : GCC_AFTER_INLINING, script->str);
    const struct lengths *found =
        lengths_array_find(profile_process(profile, 0)->lengths, id_of(profile, "measured"));
    ck_assert_uint_eq(lengths_calls(found), CALLS);
    assert_percentiles(found, sorted);
    ck_assert_uint_eq(found->longest_ns, sorted[CALLS - 1]);
    g_autoptr(GArray) slowest = slowest_of(profile, "measured");
    ck_assert_uint_eq(slowest->len, SLOWEST_KEPT);
    for (guint i = 0; i < slowest->len; i++) {
        ck_assert_uint_eq(g_array_index(slowest, struct slow_call, i).call.duration_ns,
                          sorted[CALLS - 1 - i]);
    }
}

START_TEST(the_longest_of_short_calls_is_exact_too) {
    g_autoptr(Profile) profile = play(GCC_O2, "c100 c40 c300 c40 c200 c40");
    const struct lengths *found =
        lengths_array_find(profile_process(profile, 0)->lengths, id_of(profile, "measured"));
    ck_assert_uint_eq(found->longest_ns, 300);
    ck_assert_uint_eq(lengths_percentile(found, 50).ns, 120);
}

// The second is still open at the kill.
START_TEST(each_section_has_its_own_percentiles) {
    g_autoptr(GString) script = g_string_new("c900000000");
    const uint64_t *sorted[] = {add_calls(script, 's', 0, 1), add_calls(script, 's', 3, 2)};
    g_autoptr(Profile) profile = play(GCC_O2, script->str);
    for (int i = 0; i < 2; i++) {
        const struct lengths *found =
            lengths_array_find(profile_section(profile, i)->lengths, id_of(profile, "measured"));
        assert_percentiles(found, sorted[i]);
        ck_assert(found->longest_is_bound);
        ck_assert_uint_ge(found->longest_ns, sorted[i][CALLS - 1]);
        ck_assert_uint_le(found->longest_ns, sorted[i][CALLS - 1] * 107 / 100);
    }
}

// The two outermost are still open at the kill.
START_TEST(nested_sections_each_have_the_lengths_of_their_own_calls) {
    g_autoptr(Profile) profile = play(GCC_O2,
                                      "n1000 n2000 n4000 n8000 n16000 c32000 c64000 c128000 c256000"
                                      " e512000 e1024000 e2048000 n4096000 e8192000");
    const uint64_t shortest_ns[] = {1000, 2000, 4000, 8000, 16000, 4096000};
    const uint32_t buckets[] = {14, 13, 10, 8, 6, 2};
    ck_assert_uint_eq(profile->sections->len, G_N_ELEMENTS(buckets));
    for (guint i = 0; i < profile->sections->len; i++) {
        const struct lengths *found =
            lengths_array_find(profile_section(profile, i)->lengths, id_of(profile, "measured"));
        ck_assert_uint_eq(found->bucket_count, buckets[i]);
        ck_assert_uint_eq(lengths_calls(found), buckets[i]);
        ck_assert_uint_eq(found->buckets->bucket, length_bucket(shortest_ns[i]));
    }
}

START_TEST(a_call_that_did_not_return_does_not_pass_for_one_that_did) {
    g_autoptr(Profile) profile = play(GCC_O2, "c2000 j50000 c2000 j100 k90000");
    const struct lengths *found =
        lengths_array_find(profile_process(profile, 0)->lengths, id_of(profile, "measured"));
    ck_assert_uint_eq(lengths_calls(found), 2);
    ck_assert_uint_eq(found->longest_ns, 2000);
    g_autoptr(GArray) slowest = slowest_of(profile, "measured");
    const struct slow_call *hung = &g_array_index(slowest, struct slow_call, 0);
    ck_assert_int_eq(hung->call.ending, CALL_UNFINISHED);
    ck_assert_uint_eq(hung->call.duration_ns, 90000);
    ck_assert_int_eq(hung[1].call.ending, CALL_CUT_OFF);
    ck_assert_int_eq(hung[2].call.ending, CALL_RETURNED);
}

START_TEST(a_slow_call_has_its_place_its_callers_and_its_callees) {
    g_autoptr(Profile) profile = play(GCC_O2, "c1000 c400000 c1000");
    g_autoptr(GArray) outer = slowest_of(profile, "measured");
    g_autoptr(GArray) inner = slowest_of(profile, "inner");
    const struct slow_call *caller = &g_array_index(outer, struct slow_call, 0);
    const struct slow_call *callee = &g_array_index(inner, struct slow_call, 0);
    ck_assert_uint_eq(caller->callees[0].function, id_of(profile, "inner"));
    ck_assert_uint_eq(caller->callees[0].ns, 300000);
    ck_assert_uint_eq(callee->call.start_ns, caller->call.start_ns + 100000);
    ck_assert_uint_eq(callee->caller_count, 2);
    ck_assert_uint_eq(callee->callers[0], id_of(profile, "main"));
    ck_assert_uint_eq(callee->callers[1], id_of(profile, "measured"));
}

START_TEST(the_timeline_is_a_whole_tree_and_keeps_an_early_stall) {
    g_autoptr(GString) script = g_string_new("c7000000000");
    add_calls(script, 'c', 1, 1);
    g_autoptr(Profile) profile = play(GCC_O2, script->str);
    uint64_t least_ns = profile_process(profile, 0)->timeline_least_ns;
    ck_assert_uint_gt(least_ns, MS);
    ck_assert_uint_le(profile->timeline->len, 16000 + 1);
    ck_assert_uint_eq(profile_timeline_call(profile, 0)->function, id_of(profile, "main"));
    ck_assert_uint_eq(profile_timeline_call(profile, 1)->duration_ns, 7000000000);
    for (guint i = 1; i < profile->timeline->len; i++) {
        const struct call *call = profile_timeline_call(profile, i), *before = call - 1;
        ck_assert(call->duration_ns >= least_ns);
        if (call->function != id_of(profile, "inner")) continue;
        ck_assert(before->function == id_of(profile, "measured") &&
                  call_end_ns(before) == call_end_ns(call));
    }
}

START_TEST(a_long_phase_is_on_the_axis_of_the_calls) {
    g_autoptr(Profile) profile = play(GCC_O2, "c1000 p3000 p50000");
    shell_ok("callprof report callprof-app-* >/dev/null");
    const char *event =
        shell_ok("callprof report callprof-app-* --format trace | grep '\"cat\": \"phase'");
    assert_contains(event, "\"name\": \"phase\"");
    assert_contains(event, "\"ts\": 4.000, \"dur\": 50.000}");
    ck_assert_uint_eq(profile->phases->len, 1);
    ck_assert_uint_eq(profile_timeline_call(profile, 1)->start_ns, 4000);
}

SUITE(call_lengths) {
    tcase_add_test(tests, a_long_phase_is_on_the_axis_of_the_calls);
    tcase_add_loop_test(tests, percentiles_are_near_and_the_slowest_calls_exact, 0,
                        2 * DISTRIBUTIONS);
    tcase_add_test(tests, the_longest_of_short_calls_is_exact_too);
    tcase_add_test(tests, each_section_has_its_own_percentiles);
    tcase_add_test(tests, nested_sections_each_have_the_lengths_of_their_own_calls);
    tcase_add_test(tests, a_call_that_did_not_return_does_not_pass_for_one_that_did);
    tcase_add_test(tests, a_slow_call_has_its_place_its_callers_and_its_callees);
    tcase_add_test(tests, the_timeline_is_a_whole_tree_and_keeps_an_early_stall);
}
