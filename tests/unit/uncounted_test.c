// Tests profiles in which only some calls were counted, as --fast makes them.
#include "report/commands/format_table.h"
#include "report/formats/first_screen.h"
#include "report/sampling/outermost.h"
#include "tests/support/csv_table.h"
#include "tests/support/export_readers.h"
#include "tests/support/fast_profile.h"
#include "tests/support/profile_checks.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static const char *cell(struct csv_table table, const char *func, const char *column) {
    return csv_cell(table, csv_function_row(table, func), column);
}

static const char *calls_of(const char *folder, const char *caller, const char *callee) {
    struct csv_table table = csv_table_read(keep(g_build_filename(folder, "callers.csv", NULL)));
    return csv_cell(table, csv_edge_row(table, caller, callee), "ncalls");
}

START_TEST(a_count_is_of_the_counted_calls_and_empty_without_any) {
    sample_save(fast_profile(true), "p");
    shell_ok("callprof report p p --format profile -o sum");
    struct csv_table table = csv_table_read("sum/profile.csv");
    ck_assert_str_eq(cell(table, "compare", "ncalls"), "10000");
    ck_assert_str_eq(cell(table, "compare", "ccalls"), "");
    ck_assert_str_eq(cell(table, "compare", "callers"), "qsort (10000); main");
    ck_assert_str_eq(cell(table, "memcpy", "ncalls"), "");
    ck_assert_str_eq(cell(table, "memcpy", "callers"), "work; main");
    ck_assert_str_eq(cell(table, "tiny", "tottime"), "0.000000000");
    ck_assert_str_eq(calls_of("sum", "main", "compare"), "");
    ck_assert_str_eq(query_text("sum",
                                "SELECT ncalls, ccalls FROM function_totals"
                                " WHERE func IN ('compare', 'memcpy') ORDER BY func"),
                     "10000|\n|");
    ck_assert_str_eq(query_text("sum", "SELECT samples, lost_samples, cut_stacks FROM run"),
                     "4000|6|2");
    table = csv_table_parse(shell_ok("callprof report p --by rank --format csv"), ',');
    ck_assert_str_eq(cell(table, "compare", "ncalls_max"), "5000");
    ck_assert_str_eq(cell(table, "memcpy", "ncalls_max"), "");
    ck_assert_str_eq(cell(table, "memcpy", "ncalls_min"), "");
}

START_TEST(the_text_says_which_calls_were_counted_and_what_the_times_rest_on) {
    sample_save(fast_profile(true), "p");
    const char *text = shell_ok("callprof report p | tr -s ' '");
    assert_contains(text, "5016 counted calls");
    assert_contains(text, "Times rest on 2000 samples; 1 had its stack cut; 3 more were lost.\n");
    assert_contains(text, "Counts are exact; 3 functions without hooks have no count.\n");
    assert_contains(text, " 8 work main (75%) ");
    assert_contains(text, " - memcpy work (77%) ");
    assert_lacks(text, "too short");
    text = shell_ok("callprof report p --callers compare | tr -s ' '");
    assert_contains(text, "\n 5000 200 ms 200 ms qsort ");
    assert_contains(text, "\n - 60.0 ms 160 ms main ");
}

START_TEST(a_short_run_without_hooks_says_so_and_claims_no_counts) {
    g_autoptr(Profile) profile = fast_profile(false);
    profile->run.samples = 99;
    FILE *out = fopen("screen", "we");
    ck_assert_ptr_nonnull(out);
    first_screen_write(out, profile, "p", NULL);
    fclose(out);
    const char *screen = read_file("screen");
    assert_contains(screen, "no calls counted");
    assert_contains(screen, "too short to judge");
    assert_contains(screen, "For call counts too, compile with $(callprof flags");
    assert_contains(screen, "Lines:   callprof report p --lines work\n");
    assert_lacks(screen, "exact");
}

START_TEST(a_large_share_of_samples_in_the_hooks_casts_doubt_on_the_order) {
    static const struct {
        uint64_t kept, in_hooks;
        const char *note;
    } cases[] = {
        {2000, 1000, "The hooks took 33%, so tiny functions may rank too low; a build without"},
        {2000, 500, "The hooks took 20%"},
        {2000, 499, NULL},
        {50, 50, NULL},  // too few to judge
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct profile *profile = fast_profile(true);
        profile->run.samples = cases[i].kept;
        profile->run.dropped_samples = cases[i].in_hooks;
        sample_save(profile, "p");
        const char *text = shell_ok("callprof report p && rm -r p");
        if (cases[i].note) {
            assert_contains(text, cases[i].note);
        } else {
            assert_lacks(text, "The hooks took");
        }
    }
}

START_TEST(no_format_shows_an_unmeasured_count_as_a_number) {
    struct profile *profile = fast_profile(_i);
    const GArray *edges = profile_thread(profile, 0)->edges;
    g_array_append_vals(profile_add_section(profile, 0, "step")->edges, edges->data, edges->len);
    sample_save(profile, "p");
    sample_save(sample_with_timeline(sample_profile()), "timed");
    g_autofree char *names = g_strdelimit(format_names(FOR_REPORT, LIST_COMMAS), ",", ' ');
    shell_ok("for f in %s; do callprof report p timed --format $f -o p/$f || exit; done", names);
    shell_ok(
        "for by in thread process section rank; do callprof report p --by $by || exit; done >p/by");
    shell_ok("callprof diff p timed >p/diff");
    const char *all = shell_ok("find p -type f -exec zcat -f {} + | tr -d '\\0.'");
    assert_lacks(all, "18446744");
    assert_lacks(all, "9223372036");
}

START_TEST(a_diff_matches_the_kernel_by_name_and_lists_no_uncounted_calls) {
    sample_save(fast_profile(true), "p");
    assert_contains(shell_ok("callprof diff p p --format csv"), "\n\"[kernel]\",");
    const char *text = shell_ok("callprof diff p p --metric ncalls");
    assert_contains(text, "This leaves out 3 functions whose calls were not counted.");
    assert_contains(text, "4 functions: 0 changed, 0 new, 0 vanished, 4 with the same ncalls.");
    assert_lacks(text, "memcpy");
}

START_TEST(the_count_of_main_meets_its_time_whatever_the_c_library_calls_its_caller) {
    struct profile *profile = fast_profile(true);
    const char *name = _i ? "libc.so.6+0x271d0" : "__libc_start_call_main";
    struct function starter = {name, name, .module = "libc.so.6"};
    struct edge *sampled = fast_profile_edge(profile, "", "main");
    struct edge counted = {profile_add_function(profile, &starter), sampled->callee, .ncalls = 1};
    sampled->ncalls = 0;
    g_array_append_val(profile_thread(profile, 0)->edges, counted);
    outermost_calls_join(profile);
    sample_save(profile, "p");
    ck_assert_str_eq(
        query_text("p", "SELECT caller, ncalls, cumtime FROM caller_totals WHERE callee = 'main'"),
        "|1|1.0");
    ck_assert_str_eq(calls_of("p", "qsort", "tiny"), "7");
}

START_TEST(a_caller_that_no_sample_saw_is_no_second_root_in_snakeviz) {
    struct profile *profile = fast_profile(true);
    struct function unseen = {"bsearch", "bsearch", .module = "libc.so.6"};
    fast_profile_edge(profile, "qsort", "tiny")->caller = profile_add_function(profile, &unseen);
    sample_save(profile, "p");
    assert_reader_agrees(READER_SNAKEVIZ, "p");
}

START_TEST(each_export_opens_in_its_reader) {
    sample_save(fast_profile(_i % 2), "p");
    assert_reader_agrees_in_full(_i / 2, "p");
}

START_TEST(hiding_a_library_keeps_counts_and_invents_none) {
    sample_save(fast_profile(true), "p");
    struct outcome hidden = shell("callprof report p --hide libc --format profile -o hidden");
    ck_assert_str_eq(hidden.err, "");
    ck_assert_str_eq(query_text("hidden",
                                "SELECT caller, callee, ncalls, ccalls, tottime FROM caller_totals"
                                " ORDER BY callee, caller"),
                     "work|[kernel]|||0.01\nmain|compare|5000||0.26\n|main|1||0.14\n"
                     "main|tiny|7||0.0\ncompare|work|2||0.1\nmain|work|6||0.49");
    // A counted function that is hidden gives its time, and no count of 0, to an uncounted one.
    shell_ok("callprof report p --hide compare --format profile -o hidden");
    ck_assert_str_eq(calls_of("hidden", "main", "qsort"), "");
    ck_assert_str_eq(calls_of("hidden", "main", "work"), "8");
    assert_lacks(read_file("hidden/lines.csv"), "compare");
}

START_TEST(hiding_says_when_it_shares_calls_by_time) {
    struct profile *profile = fast_profile(true);
    fast_profile_edge(profile, "memcpy", "[kernel]")->ncalls = 9;
    sample_save(profile, "p");
    assert_contains(shell("callprof report p --hide memcpy").err, "an estimate");
}

START_TEST(a_gate_judges_only_what_both_profiles_counted) {
    sample_save(fast_profile(true), "old");
    sample_save(fast_profile(false), "bare");
    shell_ok("callprof diff old old --fail-above 0%%");
    shell_ok("callprof report old --hide libc --format profile -o lean");
    shell_ok("callprof diff lean old --fail-above 0%% && callprof diff old lean --fail-above 0%%");
    ck_assert_int_eq(shell("callprof diff old old --fail-above 0%% --match memcpy").status, 2);
    ck_assert_int_eq(shell("callprof diff old old --fail-above 0%% --metric ccalls").status, 2);
    ck_assert_int_eq(shell("callprof diff bare bare --fail-above 0%%").status, 2);
    ck_assert_int_eq(shell("callprof diff old bare --fail-above 0%%").status, 2);

    struct profile *profile = fast_profile(true);
    fast_profile_edge(profile, "main", "qsort")->ncalls = 100000;
    sample_save(profile, "more_hooks");
    struct outcome outcome = shell("callprof diff old more_hooks --fail-above 1%%");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "1 function was counted in one profile only");
    ck_assert_int_eq(shell("callprof diff more_hooks old --fail-above 1%%").status, 2);

    profile = fast_profile(true);
    fast_profile_edge(profile, "qsort", "compare")->ncalls = 6000;
    sample_save(profile, "worse");
    ck_assert_int_eq(shell("callprof diff old worse --fail-above 1%%").status, 1);
    struct csv_table table = csv_table_parse(shell_ok("callprof diff old worse --format csv"), ',');
    ck_assert_str_eq(cell(table, "compare", "ncalls_change"), "1000");
    ck_assert_str_eq(cell(table, "memcpy", "ncalls_old"), "");
    ck_assert_str_eq(cell(table, "memcpy", "ncalls_change"), "");
}

START_TEST(a_gate_on_time_needs_enough_samples) {
    sample_save(fast_profile(false), "long");
    struct profile *profile = fast_profile(false);
    profile->run.samples = 99;
    sample_save(profile, "short");
    shell_ok("callprof diff long long --metric self --fail-above 1%%");
    struct outcome outcome = shell("callprof diff long short --metric self --fail-above 1%%");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "the new run is too short");
}

START_TEST(flags_are_tuned_by_the_hooked_functions_alone) {
    struct profile *profile = fast_profile(true);
    fast_profile_edge(profile, "qsort", "tiny")->ncalls = 70000000;
    sample_save(profile, "p");
    struct outcome outcome = shell("callprof flags --compiler gcc p");
    assert_contains(outcome.out, "function-list=tiny\n");
    assert_contains(outcome.err, "5009 of 70.0M calls remain");
    sample_save(fast_profile(false), "bare");
    outcome = shell("callprof flags --compiler gcc bare");
    ck_assert_str_eq(outcome.out, shell_ok("callprof flags --compiler gcc"));
    assert_contains(outcome.err, "counted no calls");
}

SUITE(uncounted) {
    tcase_add_test(tests, a_count_is_of_the_counted_calls_and_empty_without_any);
    tcase_add_test(tests, the_text_says_which_calls_were_counted_and_what_the_times_rest_on);
    tcase_add_test(tests, a_short_run_without_hooks_says_so_and_claims_no_counts);
    tcase_add_test(tests, a_large_share_of_samples_in_the_hooks_casts_doubt_on_the_order);
    tcase_add_loop_test(tests, no_format_shows_an_unmeasured_count_as_a_number, 0, 2);
    tcase_add_test(tests, a_diff_matches_the_kernel_by_name_and_lists_no_uncounted_calls);
    tcase_add_loop_test(
        tests, the_count_of_main_meets_its_time_whatever_the_c_library_calls_its_caller, 0, 2);
    tcase_add_test(tests, a_caller_that_no_sample_saw_is_no_second_root_in_snakeviz);
    tcase_add_loop_test(tests, each_export_opens_in_its_reader, 0, 2 * READER_COUNT);
    tcase_add_test(tests, hiding_a_library_keeps_counts_and_invents_none);
    tcase_add_test(tests, hiding_says_when_it_shares_calls_by_time);
    tcase_add_test(tests, a_gate_judges_only_what_both_profiles_counted);
    tcase_add_test(tests, a_gate_on_time_needs_enough_samples);
    tcase_add_test(tests, flags_are_tuned_by_the_hooked_functions_alone);
}
